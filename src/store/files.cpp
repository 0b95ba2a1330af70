#include "store/files.hpp"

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

#include "model/base/hash.hpp"
#include "store/failure.hpp"

namespace ducat::store {
namespace {

constexpr mode_t private_mode = 0640;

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
  if (exists && faccessat(AT_FDCWD, database.c_str(), W_OK, AT_EACCESS) != 0)
    fail_system("cannot write the database", errno);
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

/// Locks and the WAL go by name, so an owner under another one would go unnoticed.
void refuse_hard_links(const std::string& database) {
  struct stat facts {};
  if (stat(database.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_nlink < 2) return;
  fail(Code::database_in_use,
       "the database has another name, a hard link, by which it may be in use: remove that");
}

}  // namespace

std::string resolve_path(const std::string& path) {
  namespace fs = std::filesystem;
  if (path.empty() || path.find('\0') != std::string::npos) fail(Code::bad_argument, "not a file's name");
  try {
    fs::path resolved = fs::weakly_canonical(fs::absolute(path));
    // What is still a link leads to a file that does not exist yet.
    for (int hops = 0; hops < 40 && fs::is_symlink(resolved); ++hops) {
      resolved = fs::weakly_canonical(resolved.parent_path() / fs::read_symlink(resolved));
    }
    return resolved.string();
  } catch (const fs::filesystem_error& error) {
    fail_system("cannot follow the path", error.code().value());
  }
}

std::optional<std::int64_t> size_of_file(const std::string& path) {
  struct stat facts {};
  if (stat(path.c_str(), &facts) != 0) {
    if (errno == ENOENT) return std::nullopt;
    fail_system("cannot look at the file", errno);
  }
  if (!S_ISREG(facts.st_mode)) fail(Code::bad_database, "not a regular file");
  return facts.st_size;
}

void create_private_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, private_mode));
  if (!file && errno != EEXIST) fail_system("cannot create the file", errno);
}

Descriptor::~Descriptor() { reset(); }

void Descriptor::reset(int number) {
  if (const int old = std::exchange(number_, number); old >= 0) close(old);
}

// A flock cannot be tested without taking it, which could turn away an owner that is starting. So the owner
// also holds a shared record lock, which can be. It holds another on the folder, because people delete lock
// files that they take to be stale.
bool Ownership::try_lock() const {
  if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return false;
    fail_system("cannot lock the database", errno);
  }
  struct flock sign = whole_file(F_RDLCK);
  if (fcntl(file_.number(), F_OFD_SETLK, &sign) != 0) fail_system("cannot lock the database", errno);
  sign = byte_for(name_, F_RDLCK);
  fcntl(folder_.number(), F_OFD_SETLK, &sign);
  return !is_locked_by_another(folder_, byte_for(name_, F_WRLCK));
}

Ownership::Ownership(const std::string& resolved_path)
    : name_(name_in_folder(resolved_path)), inherited_([this] {
        folder_.reset();
        file_.reset();
        parent_was_an_owner = true;
      }) {
  {
    const ForkDelay delay;
    folder_.reset(open_folder_of(resolved_path));
    file_.reset(open_lock_file(resolved_path));
  }
  refuse_hard_links(resolved_path);
  const auto deadline = std::chrono::steady_clock::now() + time_for_parent_to_end;
  while (!try_lock()) {
    if (!parent_was_an_owner || std::chrono::steady_clock::now() > deadline)
      fail(Code::database_in_use, "the database is in use: another economy has it open");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

// Closing alone would leave the locks with a child that has not yet closed its copies.
Ownership::~Ownership() {
  struct flock sign = whole_file(F_UNLCK);
  fcntl(folder_.number(), F_OFD_SETLK, &sign);
  fcntl(file_.number(), F_OFD_SETLK, &sign);
  flock(file_.number(), LOCK_UN);
}

bool Ownership::is_taken(const std::string& resolved_path) {
  const Descriptor file(open((resolved_path + "-lock").c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  return is_locked_by_another(file, whole_file(F_WRLCK)) ||
         is_locked_by_another(Descriptor(open_folder_of(resolved_path)),
                              byte_for(name_in_folder(resolved_path), F_WRLCK));
}

std::optional<std::uint64_t> Ownership::inode_of(const std::string& name) const {
  struct stat facts {};
  return fstatat(folder_.number(), name.c_str(), &facts, 0) == 0 ? std::optional(facts.st_ino) : std::nullopt;
}

void Ownership::note_files() {
  for (const std::string& name : {name_, name_ + "-wal", name_ + "-shm"}) {
    if (const std::optional<std::uint64_t> inode = inode_of(name)) inodes_.emplace_back(name, *inode);
  }
}

std::optional<std::string> Ownership::lost_file() const {
  for (const auto& [name, inode] : inodes_) {
    if (inode_of(name) != inode) return name;
  }
  return std::nullopt;
}

bool Ownership::has_lost_only_index() const noexcept {
  for (const auto& [name, inode] : inodes_) {
    if (inode_of(name) != inode) return name != name_ && name.ends_with("-shm");
  }
  return false;
}

std::optional<FileStamp> Ownership::stamp() const {
  struct stat facts {};
  if (inodes_.empty() || fstatat(folder_.number(), name_.c_str(), &facts, 0) != 0) return std::nullopt;
  if (facts.st_ino != inodes_.front().second) return std::nullopt;
  return FileStamp{facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
}

}  // namespace ducat::store
