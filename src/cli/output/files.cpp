#include "cli/output/files.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "cli/base/failure.hpp"
#include "format/text_file.hpp"
#include "system/console.hpp"
#include "system/files.hpp"

namespace ducat::cli {
namespace {

/// Any SQLite file counts, since a new database's own mark may still be only in its log.
bool is_database_file(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(system::to_path(path), missing)) return false;
  constexpr std::string_view mark = "SQLite format 3";
  std::string head(mark.size(), '\0');
  std::ifstream(system::to_path(path), std::ios::binary).read(head.data(), std::ssize(head));
  return head == mark;
}

std::string printable_lines(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view line = format::take_line(text);
    shown += model::printable(line.substr(0, line.find_first_of("\r\n"))) + '\n';
  }
  return shown;
}

}  // namespace

void refuse_to_overwrite(const std::string& path) {
  std::error_code unknown;
  if (exists(std::filesystem::symlink_status(system::to_path(path), unknown)))
    fail(Code::io_error, path, " already exists; --force replaces it");
}

void refuse_to_overwrite_database(const std::string& path) {
  std::error_code unresolved;
  const std::string resolved =
      system::to_text(std::filesystem::weakly_canonical(system::to_path(path), unresolved));
  for (const std::string_view suffix : {"", "-wal", "-shm", "-journal", "-lock"}) {
    if (!resolved.ends_with(suffix) || !is_database_file(resolved.substr(0, resolved.size() - suffix.size())))
      continue;
    fail_usage(path, suffix.empty() ? " is" : " is part of", " a database; choose another name");
  }
}

void write_file(const std::string& path, std::string_view contents) {
  std::FILE* const file = system::open_to_write(path);
  if (file == nullptr) fail(Code::io_error, "cannot write ", path, ": ", std::strerror(errno));
  std::string shown;
  if (system::is_terminal(file)) contents = shown = printable_lines(contents);  // such as /dev/stdout
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  if (std::fclose(file) != 0 || !written)
    fail(Code::io_error, "cannot write ", path, ": ", std::strerror(errno));
}

}  // namespace ducat::cli
