#include "system/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "system/failure.hpp"
#include "system/linux/descriptor.hpp"

namespace ducat::system {

void fail_system(std::string_view action, int number) {
  const bool denied = number == EACCES || number == EPERM || number == EROFS;
  fail(denied ? Code::permission_denied : Code::io_error, action, ": ",
       std::generic_category().message(number));
}

std::filesystem::path to_path(std::string_view text) { return text; }

std::string to_text(const std::filesystem::path& path) { return path; }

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

bool may_write(const std::string& path) { return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0; }

// SQLite gives the files beside a database its mode.
void create_private_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, private_mode));
  if (!file && errno != EEXIST) fail_system("cannot create the file", errno);
}

struct Draft::File : Descriptor {
  File() : Descriptor(-1) {}
};

Draft::Draft(const std::string& destination)
    : path_(destination + ".partial-XXXXXX"), file_(std::make_unique<File>()) {
  file_->reset(mkostemp(path_.data(), O_CLOEXEC));
  if (!*file_) fail_system(model::text("cannot write ", destination), errno);
}

Draft::~Draft() { unlink(path_.c_str()); }

void Draft::move_to(const std::string& destination, const std::string& original) {
  struct stat facts {};
  if (stat(original.c_str(), &facts) == 0) fchmod(file_->number(), (facts.st_mode & 0660) | 0600);
  if (fsync(file_->number()) != 0 || std::rename(path_.c_str(), destination.c_str()) != 0) {
    fail_system(model::text("cannot write ", destination), errno);
  }
  const std::string parent = std::filesystem::path(destination).parent_path();
  const Descriptor folder(open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || fsync(folder.number()) != 0) fail_system(model::text("cannot sync ", parent), errno);
}

std::FILE* open_to_read(const std::string& path) { return std::fopen(path.c_str(), "rbe"); }

std::FILE* open_to_write(const std::string& path) { return std::fopen(path.c_str(), "wbe"); }

std::FILE* open_temporary() { return std::tmpfile(); }

std::optional<std::uint64_t> size_of_stream(std::FILE* stream) {
  struct stat facts {};
  if (fstat(fileno(stream), &facts) != 0 || !S_ISREG(facts.st_mode)) return std::nullopt;
  return facts.st_size;
}

int next_byte(std::FILE* stream) { return getc_unlocked(stream); }

}  // namespace ducat::system
