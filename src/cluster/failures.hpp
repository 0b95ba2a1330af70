// libnats's statuses as errors that say what to mend. None quotes a URL, since it may hold a password.
#pragma once

#include <nats/nats.h>

#include <string>
#include <string_view>

#include <ducat/result.hpp>

namespace ducat::cluster {

/// Call it on the thread that failed, before libnats is used again. A failure that may pass is `unavailable`.
Error nats_failure(std::string_view action, natsStatus status, jsErrCode cause = {});
/// The server's reason in its answer to a message. Empty if it has taken the message.
std::string refusal_in(std::string_view answer);

}  // namespace ducat::cluster
