// A Unix socket beside the database. Each connection carries one request and one reply.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <ducat/types.hpp>

#include "runtime/channel/peer.hpp"

namespace ducat::runtime {

/// Ends a request, so that one that is cut short is never carried out.
constexpr std::string_view request_end = "\n\n";

/// Answers on a thread of its own, until it is destroyed. Only the database's owner may make one.
class ChannelServer {
 public:
  /// The request of a peer who may not write is cut to its first line. The reply is one line. It may throw.
  using Answer = std::function<std::string(uid_t user, Right right, std::string_view request)>;

  /// Throws if the socket cannot be made.
  ChannelServer(const std::string& database, Answer answer);
  ~ChannelServer();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

/// The owner's reply. None if nobody listens, so that the request has certainly not been carried out.
Result<std::optional<std::string>> call_owner(const std::string& database, std::string_view request,
                                              Duration timeout);

}  // namespace ducat::runtime
