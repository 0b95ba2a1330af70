// The commands and starter economies that the build found.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/base/command.hpp"

namespace ducat::cli {

struct NamedCommand {
  std::string name;
  CommandSpec spec;
};

struct Starter {
  std::string_view name;
  std::string_view toml;
};

std::vector<NamedCommand> all_commands();
std::vector<Starter> all_starters();

}  // namespace ducat::cli
