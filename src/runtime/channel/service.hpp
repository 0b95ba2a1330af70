// The running owner's side of the admin channel.
#pragma once

#include "runtime/channel/transport.hpp"

namespace ducat::runtime {

class Core;

Result<std::unique_ptr<ChannelServer>> serve_channel(Core& core, const std::string& database);

}  // namespace ducat::runtime
