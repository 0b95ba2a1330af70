// Instants and durations as people write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/base/calendar.hpp"

namespace ducat::format {

/// RFC 3339. Without an offset it is on the zone's clock, and a date alone is its midnight.
std::optional<model::Time> parse_instant(std::string_view text, const model::TimeZone& zone = {});
/// As "2026-01-05T00:00:00Z", with milliseconds if it has any.
std::string write_instant(model::Time time);

/// A number and a unit, such as "90m" or "1.5d".
std::optional<model::Span> parse_duration(std::string_view text);
/// In the largest unit that divides it.
std::string write_duration(model::Span span);

/// A duration, or whole months such as "3mo". Days and weeks follow the clock of a zone that has changes.
std::optional<model::Period> parse_period(std::string_view text, const model::TimeZone& zone);
std::string write_period(model::Period period);

}  // namespace ducat::format
