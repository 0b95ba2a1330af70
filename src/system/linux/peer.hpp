// Who is at the other end of the admin channel, and what they may do.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "system/channel.hpp"

namespace ducat::system {

struct Peer {
  uid_t user = 0;
  std::vector<gid_t> groups;
};

/// As the kernel vouches for them. None if it does not.
std::optional<Peer> peer_of(int socket);

/// What the file's mode and access control list allow now. It does not open the file.
Right right_to(const std::string& file, const Peer& peer);

std::string account_of(uid_t user);

}  // namespace ducat::system
