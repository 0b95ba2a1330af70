// Files that commands write.
#pragma once

#include <string>
#include <string_view>

namespace ducat::cli {

/// Fails if something is at `path`, and says that --force replaces it.
void refuse_to_overwrite(const std::string& path);

/// Fails if `path` is an SQLite database, or one of the files that are kept beside one.
void refuse_to_overwrite_database(const std::string& path);

/// Creates or replaces the file, or fails with the cause.
void write_file(const std::string& path, std::string_view contents);

}  // namespace ducat::cli
