#include <algorithm>
#include <charconv>
#include <cmath>

#include "format/csv.hpp"

namespace ducat::format {
namespace {

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// The digits of "1,234,567", if one mark parts them in threes.
std::optional<std::string> ungrouped(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t lead = text.find_first_not_of(digits);
  if (lead == 0 || lead > 3 || text.front() == '0') return std::nullopt;
  // The last three are the no-break spaces and the typeset apostrophe.
  for (const std::string_view mark : {",", ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99"}) {
    std::string whole(text.substr(0, lead));
    std::string_view rest = text.substr(lead);
    for (; rest.starts_with(mark) && rest.size() >= mark.size() + 3; rest.remove_prefix(mark.size() + 3)) {
      whole += rest.substr(mark.size(), 3);
    }
    if (rest.empty() && whole.find_first_not_of(digits) == std::string::npos) return whole;
  }
  return std::nullopt;
}

}  // namespace

Result<double> parse_cell_number(std::string_view cell, char decimal_mark) {
  if (decimal_mark == '.' || cell.find('.') == std::string_view::npos) {
    if (const std::optional<double> plain = plain_number(cell)) return *plain;
  }
  const double sign = cell.starts_with('-') ? -1 : 1;
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);

  std::string_view whole = cell;
  std::string fraction;
  const std::size_t mark = cell.find_last_of(".,");
  if (mark != std::string_view::npos && cell.find(cell[mark]) == mark) {
    whole = cell.substr(0, mark);
    fraction = model::text('.', cell.substr(mark + 1));
    if (const auto thousands = cell[mark] != decimal_mark && mark <= 3 ? ungrouped(cell) : std::nullopt) {
      return model::failure(Code::malformed, "could have a thousands separator or a decimal mark; write ",
                            *thousands, " or ", whole, decimal_mark, cell.substr(mark + 1));
    }
  }
  const std::optional<double> value = plain_number(ungrouped(whole).value_or(std::string(whole)) + fraction);
  if (!value || cell.starts_with('-')) return Error(Code::malformed, "is not a number");
  return sign * *value;
}

std::optional<bool> parse_cell_flag(std::string_view cell) {
  if (cell.find('-') != std::string_view::npos) return std::nullopt;
  const std::string word = column_key(cell);
  if (word == "true" || word == "yes" || word == "y" || word == "1") return true;
  if (word == "false" || word == "no" || word == "n" || word == "0") return false;
  return std::nullopt;
}

std::string column_key(std::string_view heading) {
  std::string key;
  for (const char c : heading) {
    if (std::string_view(" -\t\r\n").find(c) == std::string_view::npos) {
      key += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    } else if (!key.ends_with('_')) {
      key += '_';
    }
  }
  return key;
}

bool names_a_total(std::string_view name) {
  const std::string key = column_key(name);
  return key == "total" || key == "totals" || key == "grand_total" || key == "sum";
}

}  // namespace ducat::format
