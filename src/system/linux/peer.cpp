#include "system/linux/peer.hpp"

#include <endian.h>
#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <algorithm>
#include <cstring>

namespace ducat::system {
namespace {

struct Grant {
  unsigned kind = ACL_OTHER;
  unsigned permissions = 0;
  std::uint32_t id = 0;
};

/// A file's list of grants. Without one, its mode stands for three.
std::vector<Grant> grants_on(const std::string& file, mode_t mode) {
  std::vector<char> bytes(XATTR_SIZE_MAX);
  const ssize_t size = getxattr(file.c_str(), "system.posix_acl_access", bytes.data(), bytes.size());
  if (size <= 0)
    return {{ACL_USER_OBJ, mode >> 6 & 7}, {ACL_GROUP_OBJ, mode >> 3 & 7}, {ACL_OTHER, mode & 7}};
  std::vector<Grant> grants;
  posix_acl_xattr_entry entry{};
  for (std::size_t at = sizeof(posix_acl_xattr_header); at + sizeof entry <= static_cast<std::size_t>(size);
       at += sizeof entry) {
    std::memcpy(&entry, &bytes[at], sizeof entry);
    grants.push_back({le16toh(entry.e_tag), le16toh(entry.e_perm), le32toh(entry.e_id)});
  }
  return grants;
}

/// The first of these that applies decides: the owner, a named user, the peer's groups, everyone else.
unsigned permissions_of(const Peer& peer, const struct stat& facts, const std::vector<Grant>& grants) {
  std::optional<unsigned> as_user;
  std::optional<unsigned> as_member;
  unsigned as_other = 0;
  unsigned mask = ACL_READ | ACL_WRITE;
  for (const Grant& grant : grants) {
    if (grant.kind == ACL_USER_OBJ && peer.user == facts.st_uid) return grant.permissions;
    if (grant.kind == ACL_USER && peer.user == grant.id) as_user = grant.permissions;
    if (grant.kind == ACL_MASK) mask = grant.permissions;
    if (grant.kind == ACL_OTHER) as_other = grant.permissions;
    if (grant.kind != ACL_GROUP_OBJ && grant.kind != ACL_GROUP) continue;
    const gid_t group = grant.kind == ACL_GROUP ? grant.id : facts.st_gid;
    if (std::count(peer.groups.begin(), peer.groups.end(), group) > 0)
      as_member = as_member.value_or(0) | grant.permissions;
  }
  if (as_user) return *as_user & mask;
  return as_member ? *as_member & mask : as_other;
}

}  // namespace

std::optional<Peer> peer_of(int socket) {
  ucred credentials{};
  socklen_t size = sizeof credentials;
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &credentials, &size) != 0) return std::nullopt;
  Peer peer{credentials.uid, std::vector<gid_t>(NGROUPS_MAX)};
  size = NGROUPS_MAX * sizeof(gid_t);
  if (getsockopt(socket, SOL_SOCKET, SO_PEERGROUPS, peer.groups.data(), &size) != 0) return std::nullopt;
  peer.groups.resize(size / sizeof(gid_t));
  peer.groups.push_back(credentials.gid);
  return peer;
}

Right right_to(const std::string& file, const Peer& peer) {
  struct stat facts {};
  if (stat(file.c_str(), &facts) != 0) return Right::none;
  if (peer.user == 0) return Right::write;
  const unsigned permissions = permissions_of(peer, facts, grants_on(file, facts.st_mode));
  if ((permissions & ACL_READ) == 0) return Right::none;
  return (permissions & ACL_WRITE) != 0 ? Right::write : Right::read;
}

std::string account_of(uid_t user) {
  std::vector<char> strings(16384);
  passwd entry{};
  passwd* found = nullptr;
  getpwuid_r(user, &entry, strings.data(), strings.size(), &found);
  return found != nullptr ? found->pw_name : "uid " + std::to_string(user);
}

}  // namespace ducat::system
