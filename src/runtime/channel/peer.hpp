// Who is at the other end of the admin channel, and what they may do.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ducat::runtime {

struct Peer {
  uid_t user = 0;
  std::vector<gid_t> groups;
};

/// As the kernel vouches for them. None if it does not.
std::optional<Peer> peer_of(int socket);

enum class Right : std::uint8_t { none, read, write };

/// What the file's mode and access control list allow now. It does not open the file.
Right right_to(const std::string& file, const Peer& peer);

/// For the journal: the account's name, then the name that its user gave, if any.
std::string sign_as(uid_t user, const std::string& who);

}  // namespace ducat::runtime
