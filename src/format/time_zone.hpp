// A time zone's offsets as text, which is stored with the economy, so that no later reader needs a zone file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/base/calendar.hpp"

namespace ducat::format {

/// From this machine's zone files, for the years 1970 to 2200. Empty if it has no such zone.
std::string read_zone(const std::string& name);
/// Pairs of numbers: an instant, and the offset from then on, both in seconds.
std::optional<model::TimeZone> parse_zone(std::string_view text);

}  // namespace ducat::format
