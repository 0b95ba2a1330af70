// Files by their names, which are UTF-8. A database itself is only ever opened by SQLite: on Linux, closing
// any other descriptor of it would drop the process's locks.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace ducat::system {

/// On Windows, std::filesystem's own conversions may go through the user's code page.
std::filesystem::path to_path(std::string_view text);
std::string to_text(const std::filesystem::path& path);

/// `name`, taken from the folder that `file` is in.
inline std::string beside(std::string_view file, std::string_view name) {
  return to_text(to_path(file).parent_path() / to_path(name));
}

/// Absolute and without links, so that all names of a file lead to one lock. The file need not exist.
std::string resolve_path(const std::string& path);

/// None if there is no such file.
std::optional<std::int64_t> size_of_file(const std::string& path);

/// The file, or new files in the folder. If not, errno says why.
bool may_write(const std::string& path);

/// Makes an empty file that is closed to other users, unless there is one already. The WAL and its index get
/// the rights of that file.
void create_private_file(const std::string& path);

/// An empty private file beside its destination, which is removed unless it is moved there.
class Draft {
 public:
  explicit Draft(const std::string& destination);
  ~Draft();

  const std::string& path() const { return path_; }
  /// Returns once it is on the disk. Nobody may read it who may not read `original`, or who is just anyone.
  void move_to(const std::string& destination, const std::string& original);

 private:
  struct File;

  std::string path_;
  std::unique_ptr<File> file_;
};

// Streams are binary, and no child process inherits them. A null one comes with errno.

std::FILE* open_to_read(const std::string& path);
std::FILE* open_to_write(const std::string& path);
/// It goes when it is closed.
std::FILE* open_temporary();
/// None for a pipe or a terminal.
std::optional<std::uint64_t> size_of_stream(std::FILE* stream);
/// `getc` without its lock.
int next_byte(std::FILE* stream);

}  // namespace ducat::system
