#include "cli/files.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "cli/failure.hpp"

namespace ducat::cli {

void refuse_to_overwrite(const std::string& path) {
  struct stat found {};
  if (lstat(path.c_str(), &found) == 0) fail(Code::io_error, path, " already exists; --force replaces it");
}

void write_file(const std::string& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  if (file << contents) file.close();
  if (!file) fail(Code::io_error, "cannot write ", path, ": ", std::strerror(errno));
}

}  // namespace ducat::cli
