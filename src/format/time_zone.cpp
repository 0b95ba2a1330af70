#include "format/time_zone.hpp"

#include <cctz/time_zone.h>

#include <locale>
#include <sstream>

#include "model/base/text.hpp"

namespace ducat::format {

std::string read_zone(const std::string& name) {
  cctz::time_zone zone;
  // cctz would also take a path, or this machine's own zone.
  const bool is_name =
      name.find_first_of(".:\\") == std::string::npos && !name.starts_with('/') && name != "localtime";
  if (!is_name || !cctz::load_time_zone(name, &zone)) return {};
  std::string text;
  cctz::time_zone::civil_transition change;
  for (cctz::time_point<cctz::seconds> at;; at = zone.lookup(change.to).trans) {
    text += model::text(text.empty() ? "" : " ", at.time_since_epoch().count(), ' ', zone.lookup(at).offset);
    if (!zone.next_transition(at, &change) || change.to.year() > 2200) return text;
  }
}

std::optional<model::TimeZone> parse_zone(std::string_view text) {
  std::istringstream numbers{std::string(text)};
  numbers.imbue(std::locale::classic());
  model::TimeZone zone;
  for (std::int64_t at = 0, offset = 0, before = -1; numbers >> at >> offset; before = at) {
    if (at <= before || at > model::limits::latest / model::second || offset <= -86'400 || offset >= 86'400)
      return std::nullopt;
    zone.changes.push_back({at * model::second, offset * model::second});
  }
  if (zone.changes.empty() || !numbers.eof()) return std::nullopt;
  return zone;
}

}  // namespace ducat::format
