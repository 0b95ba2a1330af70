// An economy file with changed values, as `tune` and `audit` write it.
#pragma once

#include "cli/base/command.hpp"

namespace ducat::cli {

/// To `--out`. In another folder than ECONOMY, the copy still finds its catalog.
void write_economy_copy(const Arguments& arguments, std::string toml);

}  // namespace ducat::cli
