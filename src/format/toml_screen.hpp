// What must never reach toml++.
#pragma once

#include <string_view>

#include "format/diagnostics.hpp"

namespace ducat::format {

/// toml++ recurses once for each part of a dotted key, takes quadratic time over many such keys, and keeps
/// any number of values. This reports text that is past our limits on those, and then returns false.
bool screen_toml(std::string_view text, Report& report);

}  // namespace ducat::format
