// The running owner's side of the admin channel.
#pragma once

#include "system/channel.hpp"

namespace ducat::runtime {

class Core;

/// For the journal: the account's name, then the name that its user gave, if any.
std::string sign_as(const std::string& account, const std::string& who);

Result<std::unique_ptr<system::ChannelServer>> serve_channel(Core& core, const std::string& database);

}  // namespace ducat::runtime
