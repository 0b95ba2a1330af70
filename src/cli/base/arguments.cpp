#include "cli/base/arguments.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/base/failure.hpp"

namespace ducat::cli {
namespace {

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return number;
}

template <class Number>
std::string range_text(Number least, Number most, bool has_least, bool has_most) {
  if (has_least && has_most) return model::text(" from ", least, " to ", most);
  if (has_least) return model::text(" of at least ", least);
  return has_most ? model::text(" of at most ", most) : "";
}

}  // namespace

std::optional<double> parse_real(std::string_view text) {
  const auto number = parse_number<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string Arguments::text(std::string_view name, std::string_view fallback) const {
  const auto found = values_.find(name);
  return found == values_.end() || found->second.empty() ? std::string(fallback) : found->second.back();
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::choice(std::string_view name, const std::vector<std::string_view>& choices) const {
  std::string given = text(name, choices.front());
  if (std::find(choices.begin(), choices.end(), given) != choices.end()) return given;
  std::string list;
  for (const std::string_view each : choices) list += model::text(list.empty() ? "" : ", ", each);
  fail_usage(name, " must be one of ", list, ", not '", given, "'");
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t least,
                                               std::int64_t most) const {
  if (!has(name)) return std::nullopt;
  const auto number = parse_number<std::int64_t>(text(name));
  if (number && *number >= least && *number <= most) return number;
  using Limits = std::numeric_limits<std::int64_t>;
  fail_usage(name, " must be a whole number",
             range_text(least, most, least != Limits::min(), most != Limits::max()), ", not '", text(name),
             "'");
}

std::optional<double> Arguments::real(std::string_view name, double least, double most) const {
  if (!has(name)) return std::nullopt;
  const auto number = parse_real(text(name));
  if (number && *number >= least && *number <= most) return number;
  fail_usage(name, " must be a number", range_text(least, most, std::isfinite(least), std::isfinite(most)),
             ", not '", text(name), "'");
}

}  // namespace ducat::cli
