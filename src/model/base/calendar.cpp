#include "model/base/calendar.hpp"

#include <algorithm>
#include <chrono>

namespace ducat::model {
namespace {

std::chrono::year_month_day date_of(Time reading) {
  return std::chrono::sys_days(std::chrono::days(floor_divide(reading, day)));
}

/// At the reading's time of day.
Time on_date(std::chrono::year_month_day date, Time reading) {
  return (std::chrono::sys_days(date).time_since_epoch().count() - floor_divide(reading, day)) * day +
         reading;
}

}  // namespace

Time TimeZone::wall_clock(Time time) const {
  if (changes.empty()) return time;
  const auto next = std::ranges::upper_bound(changes.begin() + 1, changes.end(), time, {}, &Change::at);
  return time + next[-1].offset;
}

Time TimeZone::instant(Time reading) const {
  // No offset reaches a day, so these are the offsets on either side of any change that matters.
  const Time early = reading - (wall_clock(reading - day) - (reading - day));
  const Time late = reading - (wall_clock(reading + day) - (reading + day));
  return wall_clock(early) != reading && wall_clock(late) == reading ? late : early;
}

Periods Periods::aligned(Time anchor, Period period, const TimeZone& zone) {
  if (period.unit != Period::Unit::months) return {anchor, period, &zone};
  const Time reading = zone.wall_clock(anchor);
  const std::chrono::year_month_day date = date_of(reading);
  return {zone.instant(on_date(date.year() / date.month() / 1, reading)), period, &zone};
}

std::int64_t Periods::index_near(std::int64_t guess, Time time) const {
  while (start_on_wall_clock(guess) > time) --guess;
  while (start_on_wall_clock(guess + 1) <= time) ++guess;
  return guess;
}

Time Periods::start_on_wall_clock(std::int64_t index) const {
  if (index == 0) return anchor;
  const Time reading = zone->wall_clock(anchor);
  if (period.unit == Period::Unit::wall_days) return zone->instant(reading + index * period.length);
  const std::chrono::year_month_day date =
      date_of(reading) + std::chrono::months(index * (period.length / month));
  return zone->instant(on_date(date.ok() ? date : date.year() / date.month() / std::chrono::last, reading));
}

bool is_scheduled(std::optional<Time> from, std::optional<Time> until, std::optional<Period> every,
                  const TimeZone& zone, Time now) {
  if (now < from.value_or(long_ago)) return false;
  if (!until || !from || !every) return now < until.value_or(never);
  const Periods starts{*from, *every, &zone};
  const std::int64_t index = starts.index(now);
  const Time end = Periods{*until, *every, &zone}.start_of(index);
  // A short month, or a skipped hour, can bring both ends together.
  return now < (end > starts.start_of(index) ? end : starts.start_of(index) + (*until - *from));
}

}  // namespace ducat::model
