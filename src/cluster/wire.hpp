// What nodes write to the stream.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/cluster_link.hpp"

namespace ducat::cluster {

/// Nodes work together only if this is the same. Raise it with any change to messages, rosters or prices.
constexpr std::uint32_t protocol = 2;

/// A message's place in the stream, from 1.
using Position = std::uint64_t;

struct Header {
  enum class Kind : std::uint8_t { join, requests, leave };

  Kind kind = Kind::requests;
  std::uint64_t lineage = 0;  ///< drawn when the cluster was founded
  Position session = 0;       ///< where the sender's join is
  std::uint64_t number = 0;   ///< in the session, from 1; of a join, a random number for the process
  Position applied = 0;       ///< how far the sender had got
  std::uint64_t mark = 0;     ///< its Roster::mark there
  std::string node;           ///< of a join
  model::Span timeout = 0;    ///< of a join
};

struct Message {
  Header header;
  std::vector<runtime::Request> requests;  ///< none in a heartbeat
};

/// A message is its header and then any number of requests.
std::string encode(const Header& header);
std::string encode(const runtime::Request& request);
std::optional<runtime::Request> decode_request(std::string_view bytes);
/// None for bytes of another protocol, which every node passes over.
std::optional<Message> decode_message(std::string_view bytes);

}  // namespace ducat::cluster
