// Runs the `ducat` command.
#pragma once

#include <string>
#include <vector>

namespace bench {

/// From its start to its exit, which must be with 0.
double command_ms(const std::string& database_file, std::vector<std::string> words);
/// The most memory that any command has had. It is never below this process's own when it started one.
double largest_command_bytes();

}  // namespace bench
