// What a command is. commands/NAME.cpp defines `CommandSpec NAME_command()`, and the build finds it.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "cli/base/arguments.hpp"
#include "cli/base/failure.hpp"

namespace ducat::cli {

/// The headings of `ducat --help`, in order.
enum class Section : std::uint8_t { start, inspect, steer, maintain, design };

struct Parameter {
  std::string name;   ///< "FILE" for a positional, else "--name". Arguments are looked up by it.
  std::string value;  ///< what --help calls an option's value; empty for a flag
  std::string help;
  bool is_required = false;
  bool is_repeated = false;

  Parameter required(bool wanted = true) const { return {name, value, help, wanted, is_repeated}; }
  /// A positional takes all that are left; an option may be given several times.
  Parameter repeated() const { return {name, value, help, is_required, true}; }
};

/// Positionals are filled in order. Like options, they may be left out unless `.required()`.
inline Parameter positional(std::string name, std::string help) {
  return {std::move(name), "", std::move(help)};
}
inline Parameter option(std::string name, std::string value, std::string help) {
  return {std::move(name), std::move(value), std::move(help)};
}
inline Parameter flag(std::string name, std::string help) { return {std::move(name), "", std::move(help)}; }

struct CommandSpec {
  std::string summary;  ///< one line, with no full stop
  Section section = Section::design;
  int order = 0;                      ///< within the section
  std::string details;                ///< more for the command's own --help, with its own line breaks
  std::vector<std::string> examples;  ///< whole command lines
  std::vector<Parameter> parameters;  ///< every command also has --json
  /// Returns the exit code, or throws a Failure.
  Exit (*run)(const Arguments&) = nullptr;
};

}  // namespace ducat::cli
