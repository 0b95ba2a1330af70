#include <algorithm>
#include <charconv>
#include <cmath>

#include "format/table.hpp"
#include "format/time_text.hpp"

namespace ducat::format {
namespace {

std::string value_words(const Value& value) {
  switch (value.type) {
    case Value::Type::null: return "null";
    case Value::Type::boolean: return value.number != 0 ? "true" : "false";
    case Value::Type::integer:
    case Value::Type::date: return value.text.size() <= 40 ? value.text : write_number(value.number);
    case Value::Type::real: break;
    case Value::Type::text: return "the text " + in_quotes(value.text);
    case Value::Type::list: return "a list";
    case Value::Type::table: return "a table";
  }
  const std::string digits = write_number(value.number);
  return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
}

std::string range_words(Range range) {
  const std::string low = write_number(range.low);
  if (range.high < Range::largest) {
    return model::text("a number ", range.above_low ? "above " : "from ", low,
                       range.above_low ? " and up to " : " to ", write_number(range.high));
  }
  const char* const number = range.high == Range::largest ? "a finite number" : "a number";
  if (range.low <= -Range::largest) return number;
  return range.above_low ? model::text(number, " above ", low) : model::text(number, " of ", low, " or more");
}

std::optional<std::int64_t> exact_whole(const Value& value) {
  if (value.type == Value::Type::real && value.number == std::floor(value.number) &&
      std::abs(value.number) < 0x1p63) {
    return static_cast<std::int64_t>(value.number);
  }
  std::int64_t whole = 0;
  const char* const digits = value.text.data();
  if (value.type != Value::Type::integer) return std::nullopt;
  if (std::from_chars(digits, digits + value.text.size(), whole).ec != std::errc()) return std::nullopt;
  return whole;
}

}  // namespace

std::nullopt_t Field::mismatch(std::string_view expected) const {
  if (value_ != nullptr) error("must be ", expected, ", not ", value_words(*value_));
  excuse();
  return std::nullopt;
}

std::optional<bool> Field::flag() const {
  if (!is(Value::Type::boolean)) return mismatch("true or false");
  return value_->number != 0;
}

std::optional<double> Field::number(Range range) const {
  if (value_ == nullptr) return std::nullopt;
  const double found = value_->number;
  const bool within = (range.above_low ? found > range.low : found >= range.low) && found <= range.high;
  if (!within || !(is(Value::Type::integer) || is(Value::Type::real))) return mismatch(range_words(range));
  return found + 0.0;  // never -0
}

std::optional<std::int64_t> Field::whole(std::int64_t low, std::int64_t high) const {
  if (value_ == nullptr) return std::nullopt;
  const std::optional<std::int64_t> found = exact_whole(*value_);
  if (found && *found >= low && *found <= high) return found;
  if (low == std::numeric_limits<std::int64_t>::min()) return mismatch("a whole number that fits 64 bits");
  return mismatch(model::text("a whole number from ", low, " to ", high));
}

std::optional<std::string> Field::text(std::size_t max_bytes) const {
  if (!is(Value::Type::text)) return mismatch("text in quotes");
  if (value_->text.size() <= max_bytes) return value_->text;
  error("is longer than the limit of ", max_bytes, " bytes");
  return std::nullopt;
}

std::optional<std::string> Field::name(std::size_t max_bytes) const {
  if (!is(Value::Type::text) && !is(Value::Type::integer)) return mismatch("text in quotes or an integer");
  const std::string fault = name_fault(value_->text, max_bytes);
  if (fault.empty()) return value_->text;
  error(fault);
  return std::nullopt;
}

std::optional<model::Span> Field::duration(model::Span least) const {
  if (value_ == nullptr) return std::nullopt;
  const std::optional<model::Span> span = is(Value::Type::text) ? parse_duration(value_->text) : std::nullopt;
  if (!span) {
    return mismatch(model::text(R"(a duration such as "90m" or "1.5d" (in ms, s, m, h, d or w, up to )",
                                write_duration(model::limits::span), ')'));
  }
  if (*span >= least) return span;
  error("must be at least ", write_duration(least), ", not ", value_->text);
  return std::nullopt;
}

std::optional<model::Period> Field::period(const model::TimeZone& zone) const {
  if (!is(Value::Type::text) || !value_->text.ends_with("mo"))
    return duration() ? parse_period(value_->text, zone) : std::nullopt;
  const std::optional<model::Period> months = parse_period(value_->text, zone);
  return months
             ? months
             : mismatch(model::text("whole months, from 1mo to ", model::limits::span / model::month, "mo"));
}

std::optional<model::Time> Field::instant(const model::TimeZone& zone) const {
  const bool written = is(Value::Type::date) || is(Value::Type::text);
  if (const std::optional<model::Time> time = written ? parse_instant(value_->text, zone) : std::nullopt)
    return time;
  return mismatch("a date and time such as 2026-01-05T18:00:00Z");
}

std::optional<model::Time> Field::anchor(const model::TimeZone& zone) const {
  const std::optional<model::Time> time = instant(zone);
  if (const std::optional<model::Time> reading = time ? instant() : time;
      reading != time && reading != zone.wall_clock(time.value_or(0)))
    error("is a time that the zone's clocks skip on that day; give it on another day");
  return time;
}

std::optional<std::size_t> Field::one_of(std::span<const std::string_view> names) const {
  const std::optional<std::string> word = text();
  if (!word) return std::nullopt;
  const auto found = std::find(names.begin(), names.end(), *word);
  if (found != names.end()) return found - names.begin();
  error("cannot be ", in_quotes(*word), suggest(*word, {names.begin(), names.end()}));
  return std::nullopt;
}

}  // namespace ducat::format
