#include "format/time_text.hpp"

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>

#include "model/base/text.hpp"

namespace ducat::format {
namespace {

struct TimeUnit {
  std::string_view name;
  model::Span span;
};
constexpr std::array<TimeUnit, 6> time_units{{{"w", 7 * model::day},
                                              {"d", model::day},
                                              {"h", model::hour},
                                              {"m", model::minute},
                                              {"s", model::second},
                                              {"ms", 1}}};

/// Takes the parts of an instant from the left. One wrong part spoils the whole.
class InstantScanner {
 public:
  explicit InstantScanner(std::string_view text) : rest_(text) {}

  bool skip(std::string_view any_of) {
    if (rest_.empty() || any_of.find(rest_.front()) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void expect(std::string_view any_of) { sound_ = skip(any_of) && sound_; }
  bool at_digit() const { return !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9'; }

  int digits(int count, int most) {
    int value = 0;
    for (; count > 0 && at_digit(); --count, rest_.remove_prefix(1))
      value = value * 10 + (rest_.front() - '0');
    sound_ = sound_ && count == 0 && value <= most;
    return value;
  }

  model::Span time_of_day() {
    model::Span time = digits(2, 23) * model::hour;
    expect(":");
    time += digits(2, 59) * model::minute;
    if (!skip(":")) return time;
    time += digits(2, 60) * model::second;  // a leap second runs into the next minute
    if (!skip(".")) return time;
    model::Span place = 100;
    do {
      time += digits(1, 9) * place;
      place /= 10;
    } while (at_digit());
    return time;
  }

  std::optional<model::Span> offset() {
    const bool ahead = skip("+");
    if (!ahead && !skip("-")) return skip("Zz") ? std::optional<model::Span>(0) : std::nullopt;
    model::Span size = digits(2, 23) * model::hour;
    if (skip(":") || at_digit()) size += digits(2, 59) * model::minute;
    return ahead ? size : -size;
  }

  bool complete() const { return sound_ && rest_.empty(); }

 private:
  std::string_view rest_;
  bool sound_ = true;
};

}  // namespace

std::optional<model::Time> parse_instant(std::string_view text, const model::TimeZone& zone) {
  InstantScanner scanner(text);
  const std::chrono::year year(scanner.digits(4, 9999));
  scanner.expect("-");
  const int month = scanner.digits(2, 12);
  scanner.expect("-");
  const std::chrono::year_month_day date = year / month / scanner.digits(2, 31);
  if (!date.ok()) return std::nullopt;
  model::Time time = std::chrono::sys_days(date).time_since_epoch().count() * model::day;
  std::optional<model::Span> offset;
  if (scanner.skip("Tt ")) {
    time += scanner.time_of_day();
    offset = scanner.offset();
  }
  time = offset ? time - *offset : zone.instant(time);
  if (!scanner.complete() || time < model::limits::earliest || time > model::limits::latest)
    return std::nullopt;
  return time;
}

std::string write_instant(model::Time time) {
  const std::int64_t days = model::floor_divide(time, model::day);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  const auto of_day = static_cast<int>(time - days * model::day);
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02u-%02uT%02d:%02d:%02d.%03d", static_cast<int>(date.year()),
                static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), of_day / 3'600'000,
                of_day / 60'000 % 60, of_day / 1000 % 60, of_day % 1000);
  std::string written = text.data();
  if (of_day % 1000 == 0) written.resize(written.size() - 4);
  return written + 'Z';
}

std::optional<model::Span> parse_duration(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  double count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + digits, count);
  if (error != std::errc() || end != text.data() + digits) return std::nullopt;
  for (const TimeUnit& unit : time_units) {
    if (text.substr(digits) != unit.name) continue;
    const double span = std::round(count * static_cast<double>(unit.span));
    if (span > static_cast<double>(model::limits::span) || (span == 0 && count > 0)) break;
    return static_cast<model::Span>(span);
  }
  return std::nullopt;
}

std::string write_duration(model::Span span) {
  if (span == 0) return "0s";
  auto unit = time_units.begin();
  while (span % unit->span != 0) ++unit;
  return model::text(span / unit->span, unit->name);
}

std::optional<model::Period> parse_period(std::string_view text, const model::TimeZone& zone) {
  using Unit = model::Period::Unit;
  if (text.ends_with("mo")) {
    std::int64_t months = 0;
    const char* const end = text.data() + text.size() - 2;
    const bool is_whole = std::from_chars(text.data(), end, months).ptr == end;
    if (!is_whole || months < 1 || months > model::limits::span / model::month) return std::nullopt;
    return model::Period(months * model::month, Unit::months);
  }
  const std::optional<model::Span> span = parse_duration(text);
  if (span.value_or(0) == 0) return std::nullopt;
  const bool in_days = (text.ends_with('d') || text.ends_with('w')) && span >= model::day;
  return model::Period(span.value_or(0), in_days && !zone.changes.empty() ? Unit::wall_days : Unit::elapsed);
}

std::string write_period(model::Period period) {
  if (period.unit == model::Period::Unit::months) return model::text(period.length / model::month, "mo");
  return write_duration(period.length) +
         (period.unit == model::Period::Unit::wall_days ? " by the clock" : "");
}

}  // namespace ducat::format
