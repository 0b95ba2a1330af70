// The players that `import` reads.
#pragma once

#include <string>
#include <vector>

#include <ducat/operations.hpp>

#include "model/spec/config.hpp"

namespace ducat::cli {

// Each fails as `malformed`, listing the faulty lines, if there are any.

/// A column whose heading is one of the economy's stats but for case and spaces is taken to be that stat.
std::vector<ImportedPlayer> read_player_sheet(const std::string& path, const model::Config& economy);
/// One `import` event a line.
std::vector<ImportedPlayer> read_player_events(const std::string& path);

}  // namespace ducat::cli
