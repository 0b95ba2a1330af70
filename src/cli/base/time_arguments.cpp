#include "cli/base/arguments.hpp"
#include "cli/base/failure.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {

std::optional<model::Span> Arguments::duration(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  const auto span = format::parse_duration(text(name));
  if (span && *span > 0) return span;
  fail_usage(name, " must be a duration above 0, such as 90m or 7d, not '", text(name), "'");
}

std::optional<model::Time> Arguments::instant(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  if (const auto time = format::parse_instant(text(name))) return time;
  fail_usage(name, " must be a time, such as 2026-01-05 or 2026-01-05T18:00:00Z, not '", text(name), "'");
}

std::optional<model::Time> Arguments::instant_or_ago(std::string_view name, model::Time now) const {
  if (!has(name)) return std::nullopt;
  if (const auto span = format::parse_duration(text(name))) return now - *span;
  if (const auto time = format::parse_instant(text(name))) return time;
  fail_usage(name, " must be a time such as 2026-01-05T18:00:00Z, or a duration back such as 7d, not '",
             text(name), "'");
}

}  // namespace ducat::cli
