#include "format/toml_screen.hpp"

#include <algorithm>

#include "format/limits.hpp"

namespace ducat::format {
namespace {

/// Where the string that opens at `at` has its last byte.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const std::string triple(3, quote);
  const bool multiline = text.substr(at).starts_with(triple);
  for (at += multiline ? 3 : 1; at < text.size(); ++at) {
    if (quote == '"' && text[at] == '\\') {
      ++at;
    } else if (!multiline && (text[at] == quote || text[at] == '\n')) {
      return at;
    } else if (multiline && text.substr(at).starts_with(triple)) {
      return std::min(text.find_first_not_of(quote, at), text.size()) - 1;
    }
  }
  return text.size();
}

}  // namespace

bool screen_toml(std::string_view text, Report& report) {
  std::size_t depth = 0;
  std::size_t dots = 0;
  std::size_t values = 0;
  std::size_t dotted_keys = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto refuse = [&](const auto&... parts) {
      report.error(static_cast<std::uint32_t>(1 + std::count(text.begin(), text.begin() + at, '\n')),
                   parts...);
      return false;
    };
    switch (text[at]) {
      case '"':
      case '\'': at = end_of_string(text, at); continue;
      case '#': at = std::min(text.find('\n', at), text.size()) - 1; continue;
      case '\n': dots = 0; continue;
      case ']':
      case '}': depth -= depth > 0 ? 1 : 0; continue;
      case '[':
      case '{': ++depth; break;
      case '.': ++dots; break;
      case '=': dotted_keys += dots > 0 ? 1 : 0; [[fallthrough]];
      case ',': dots = 0; break;
      default: continue;
    }
    if (depth + dots > input_limits::nesting) {
      return refuse("tables, lists and dotted keys nest deeper than the limit of ", input_limits::nesting);
    }
    if (dotted_keys > input_limits::toml_dotted_keys) {
      return refuse("the file has more than the limit of ", input_limits::toml_dotted_keys,
                    " dotted keys; many items belong in a catalog");
    }
    if (++values > input_limits::toml_values) {
      return refuse("the file has more than the limit of ", input_limits::toml_values,
                    " keys and values; many items belong in a catalog");
    }
  }
  return true;
}

}  // namespace ducat::format
