// The command's arguments, terminal and signals. The library uses none of this.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdio>
#include <string>
#include <vector>

namespace ducat::system {

/// Sets the standard streams up for UTF-8, and returns the arguments after the program's name, as UTF-8.
std::vector<std::string> start_command(int count, char** words);

bool is_terminal(std::FILE* stream);
/// How many of a terminal's columns it takes.
std::size_t columns_of(char32_t letter);

/// From now on Ctrl-C, or a request to end, only sets `seen`. A second one ends the process.
void catch_interrupts(std::atomic<bool>& seen);
/// From now on a write to a closed pipe fails, and does not end the process.
void survive_closed_pipes();

}  // namespace ducat::system
