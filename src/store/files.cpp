#include "store/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "store/failure.hpp"

namespace ducat::store {
namespace {

struct flock whole_file(short type) {
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  return range;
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

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

// A flock cannot be tested without taking it, which could turn away an owner that is starting. So the owner
// also holds a shared record lock, which can be.
Ownership::Ownership(const std::string& resolved_path)
    : file_(open((resolved_path + "-lock").c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0644)) {
  if (!file_) fail_system("cannot make its lock file", errno);
  if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK)
      fail(Code::database_in_use, "the database is in use: another economy has it open");
    fail_system("cannot lock the database", errno);
  }
  struct flock sign = whole_file(F_RDLCK);
  if (fcntl(file_.number(), F_OFD_SETLK, &sign) != 0) fail_system("cannot lock the database", errno);
}

// Closing alone would leave the locks with a child that the host has forked.
Ownership::~Ownership() {
  struct flock sign = whole_file(F_UNLCK);
  fcntl(file_.number(), F_OFD_SETLK, &sign);
  flock(file_.number(), LOCK_UN);
}

bool Ownership::is_taken(const std::string& resolved_path) {
  const Descriptor file(open((resolved_path + "-lock").c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct flock sign = whole_file(F_WRLCK);
  return file && fcntl(file.number(), F_OFD_GETLK, &sign) == 0 && sign.l_type != F_UNLCK;
}

}  // namespace ducat::store
