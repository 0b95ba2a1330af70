// The admin channel, which only this machine can reach: a Unix socket, or a named pipe on Windows. Each
// connection carries one request and one reply.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <ducat/types.hpp>

namespace ducat::system {

/// Ends a request, so that one that is cut short is never carried out.
constexpr std::string_view request_end = "\n\n";

enum class Right : std::uint8_t { none, read, write };

/// Who is at the other end, as the system vouches for them.
struct Caller {
  Right right = Right::none;             ///< to the database file
  std::function<std::string()> account;  ///< its name, which may take a directory server to find
};

std::string own_account();

/// Answers on a thread of its own, until it is destroyed. Only the database's owner may make one.
class ChannelServer {
 public:
  /// The request of a caller who may not write is cut to its first line. The reply is one line. It may throw.
  using Answer = std::function<std::string(const Caller& caller, std::string_view request)>;

  /// Throws if it cannot listen.
  ChannelServer(const std::string& database, Answer answer);
  ~ChannelServer();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

/// The owner's reply. None if nobody listens, so that the request has certainly not been carried out.
Result<std::optional<std::string>> call_owner(const std::string& database, std::string_view request,
                                              Duration timeout);

}  // namespace ducat::system
