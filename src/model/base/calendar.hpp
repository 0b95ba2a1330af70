// Periods that follow a wall clock. Zones are plain data, so every machine finds the same instants.
#pragma once

#include <optional>
#include <vector>

#include "model/base/basics.hpp"

namespace ducat::model {

/// A wall clock's reading is kept as the Time at which a clock in UTC shows the same.
struct TimeZone {
  struct Change {
    Time at;
    Span offset;

    bool operator==(const Change&) const = default;
  };
  std::vector<Change> changes;  ///< ascending; none: UTC. The first one's offset also holds before it.

  Time wall_clock(Time time) const;
  /// A reading that comes twice is the first. One that is skipped is as much later as the clock jumps.
  Time instant(Time reading) const;
  bool operator==(const TimeZone&) const = default;
};

/// On average.
constexpr Span month = 2'629'746 * second;

/// How often something starts again.
struct Period {
  enum class Unit : std::uint8_t { elapsed, wall_days, months };

  constexpr Period(Span span = 1, Unit counted_in = Unit::elapsed) : length(span), unit(counted_in) {}
  bool operator==(const Period&) const = default;

  Span length;  ///< the usual one
  Unit unit;
};

/// Period 0 starts at the anchor. Months keep its day, or end on their last.
struct Periods {
  Time anchor = 0;
  Period period;
  const TimeZone* zone = nullptr;  ///< needed unless the period is of elapsed time

  /// The same, but months start on the 1st.
  static Periods aligned(Time anchor, Period period, const TimeZone& zone);

  std::int64_t index(Time time) const {
    const std::int64_t guess = floor_divide(time - anchor, period.length);
    return period.unit == Period::Unit::elapsed ? guess : index_near(guess, time);
  }
  Time start_of(std::int64_t index) const {
    return period.unit == Period::Unit::elapsed ? anchor + index * period.length : start_on_wall_clock(index);
  }
  Time end_after(Time time) const { return start_of(index(time) + 1); }

 private:
  std::int64_t index_near(std::int64_t guess, Time time) const;
  Time start_on_wall_clock(std::int64_t index) const;
};

/// Whether `now` lies from `from` up to `until`, or in one of that stretch's repeats.
bool is_scheduled(std::optional<Time> from, std::optional<Time> until, std::optional<Period> every,
                  const TimeZone& zone, Time now);

}  // namespace ducat::model
