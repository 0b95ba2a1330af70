#include "system/ownership.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "model/base/hash.hpp"
#include "system/files.hpp"
#include "system/forks.hpp"
#include "system/linux/descriptor.hpp"
#include "system/refusals.hpp"

namespace ducat::system {
namespace {

/// A daemon starts while its parent is still ending, and has no way to wait for that.
constexpr std::chrono::seconds time_for_parent_to_end{2};
bool parent_was_an_owner = false;

struct flock whole_file(short type) {
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  return range;
}

std::string name_in_folder(const std::string& path) { return std::filesystem::path(path).filename(); }

int open_folder_of(const std::string& path) {
  return open(std::filesystem::path(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/// The byte of its folder that stands for a database.
struct flock byte_for(const std::string& name, short type) {
  struct flock range = whole_file(type);
  range.l_start = static_cast<off_t>(model::Hash::of(std::string_view(name)) >> 2);
  range.l_len = 1;
  return range;
}

bool is_locked_by_another(const Descriptor& file, struct flock range) {
  return file && fcntl(file.number(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

/// Whoever may use the database must be able to open it, whichever account or umask made it.
int open_lock_file(const std::string& database) {
  struct stat facts {};
  const bool exists = stat(database.c_str(), &facts) == 0;
  if (exists && !may_write(database)) fail_system("cannot write the database", errno);
  const std::string path = database + "-lock";
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW;
  int file = open(path.c_str(), flags | O_CREAT | O_EXCL, private_mode);
  if (file >= 0 && exists) {
    std::ignore = fchown(file, geteuid() == 0 ? facts.st_uid : geteuid(), facts.st_gid);
    fchmod(file, facts.st_mode & 0666);
  }
  if (file < 0 && errno == EEXIST) file = open(path.c_str(), flags);
  if (file < 0) fail_system("cannot open its lock file, " + name_in_folder(path), errno);
  return file;
}

bool has_hard_links(const std::string& database) {
  struct stat facts {};
  return stat(database.c_str(), &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_nlink > 1;
}

}  // namespace

struct Ownership::Parts {
  explicit Parts(const std::string& resolved_path) : name(name_in_folder(resolved_path)) {}

  bool try_lock() const;
  std::optional<std::uint64_t> inode_of(const std::string& entry) const;

  std::string name;
  Descriptor folder{-1};  ///< none if this user may not list it
  Descriptor file{-1};
  OnFork inherited{[this] {
    folder.reset();
    file.reset();
    parent_was_an_owner = true;
  }};
  std::vector<std::pair<std::string, std::uint64_t>> inodes;  ///< the main file first
};

// A flock cannot be tested without taking it, which could turn away an owner that is starting. So the owner
// also holds a shared record lock, which can be. It holds another on the folder, because people delete lock
// files that they take to be stale.
bool Ownership::Parts::try_lock() const {
  if (flock(file.number(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return false;
    fail_system("cannot lock the database", errno);
  }
  struct flock sign = whole_file(F_RDLCK);
  if (fcntl(file.number(), F_OFD_SETLK, &sign) != 0) fail_system("cannot lock the database", errno);
  sign = byte_for(name, F_RDLCK);
  fcntl(folder.number(), F_OFD_SETLK, &sign);
  return !is_locked_by_another(folder, byte_for(name, F_WRLCK));
}

Ownership::Ownership(const std::string& resolved_path) : parts_(std::make_unique<Parts>(resolved_path)) {
  {
    const ForkDelay delay;
    parts_->folder.reset(open_folder_of(resolved_path));
    parts_->file.reset(open_lock_file(resolved_path));
  }
  if (has_hard_links(resolved_path)) fail_hard_link();
  const auto deadline = std::chrono::steady_clock::now() + time_for_parent_to_end;
  while (!parts_->try_lock()) {
    if (!parent_was_an_owner || std::chrono::steady_clock::now() > deadline) fail_in_use();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

// Closing alone would leave the locks with a child that has not yet closed its copies.
Ownership::~Ownership() {
  struct flock sign = whole_file(F_UNLCK);
  fcntl(parts_->folder.number(), F_OFD_SETLK, &sign);
  fcntl(parts_->file.number(), F_OFD_SETLK, &sign);
  flock(parts_->file.number(), LOCK_UN);
}

bool Ownership::is_taken(const std::string& resolved_path) {
  const Descriptor file(open((resolved_path + "-lock").c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  return is_locked_by_another(file, whole_file(F_WRLCK)) ||
         is_locked_by_another(Descriptor(open_folder_of(resolved_path)),
                              byte_for(name_in_folder(resolved_path), F_WRLCK));
}

std::optional<std::uint64_t> Ownership::Parts::inode_of(const std::string& entry) const {
  struct stat facts {};
  return fstatat(folder.number(), entry.c_str(), &facts, 0) == 0 ? std::optional(facts.st_ino) : std::nullopt;
}

void Ownership::note_files() {
  for (const std::string& name : {parts_->name, parts_->name + "-wal", parts_->name + "-shm"}) {
    if (const std::optional<std::uint64_t> inode = parts_->inode_of(name))
      parts_->inodes.emplace_back(name, *inode);
  }
}

std::optional<std::string> Ownership::lost_file() const {
  for (const auto& [name, inode] : parts_->inodes) {
    if (parts_->inode_of(name) != inode) return name;
  }
  return std::nullopt;
}

bool Ownership::has_lost_only_index() const noexcept {
  for (const auto& [name, inode] : parts_->inodes) {
    if (parts_->inode_of(name) != inode) return name != parts_->name && name.ends_with("-shm");
  }
  return false;
}

std::optional<FileStamp> Ownership::stamp() const {
  struct stat facts {};
  if (parts_->inodes.empty() || fstatat(parts_->folder.number(), parts_->name.c_str(), &facts, 0) != 0)
    return std::nullopt;
  if (facts.st_ino != parts_->inodes.front().second) return std::nullopt;
  return FileStamp{facts.st_size, model::Hash::of(facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec)};
}

}  // namespace ducat::system
