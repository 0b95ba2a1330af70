#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "format/csv.hpp"

namespace ducat::format {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// The digits of "1,234,567", if one mark parts them in threes.
std::optional<std::string> ungrouped(std::string_view text) {
  const std::size_t lead = text.find_first_not_of(decimal_digits);
  if (lead == 0 || lead > 3 || text.front() == '0') return std::nullopt;
  // The last three are the no-break spaces and the typeset apostrophe.
  for (const std::string_view mark : {",", ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99"}) {
    std::string whole(text.substr(0, lead));
    std::string_view rest = text.substr(lead);
    for (; rest.starts_with(mark) && rest.size() >= mark.size() + 3; rest.remove_prefix(mark.size() + 3)) {
      whole += rest.substr(mark.size(), 3);
    }
    if (rest.empty() && whole.find_first_not_of(decimal_digits) == std::string::npos) return whole;
  }
  return std::nullopt;
}

/// A sign such as "€" or "US$", or a word for one. Other words are refused, since "15k" is not 15.
bool is_currency(std::string_view unit) {
  static constexpr auto words = std::to_array<std::string_view>(
      {"aud", "brl", "cad", "chf", "cny", "czk",  "dkk", "eur", "gbp", "huf", "inr",  "jpy", "krw",
       "mxn", "nok", "nzd", "pln", "rub", "sek",  "try", "uah", "usd", "zar", "fr.",  "ft",  "kr",
       "kr.", "kč",  "lei", "rp",  "zł",  "руб.", "грн", "円",  "元",  "원",  "gold", "gp",  "coins"});
  static constexpr auto signs =
      std::to_array<std::string_view>({"$", "£", "¤", "¥", "฿", "＄", "￡", "￥", "￦"});
  if (std::find(words.begin(), words.end(), column_key(unit)) != words.end()) return true;
  const std::size_t country = unit.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  if (country > 3) return false;
  const std::string_view sign = unit.substr(country);
  const bool in_currency_block = sign.size() == 3 && sign >= "\u20A0" && sign <= "\u20CF";
  return in_currency_block || std::find(signs.begin(), signs.end(), sign) != signs.end();
}

/// Some languages set the currency off with a narrow space, which a name keeps.
std::string_view without_gap(std::string_view unit) {
  constexpr std::string_view narrow_space = "\u202F";
  if (unit.starts_with(narrow_space)) unit.remove_prefix(narrow_space.size());
  if (unit.ends_with(narrow_space)) unit.remove_suffix(narrow_space.size());
  return trimmed_cell(unit);
}

/// Parts a cell into its amount and its currency. False if it has none.
bool split_money(std::string_view cell, CellNumber& number) {
  bool negative = cell.starts_with('(') && cell.ends_with(')');
  if (negative) cell = cell.substr(1, cell.size() - 2);
  // Accounting formats write zero as a dash.
  const bool has_digits = cell.find_first_of(decimal_digits) != std::string_view::npos;
  if (has_digits && !negative && cell.starts_with('-')) {
    negative = true;
    cell.remove_prefix(1);
  }
  const std::size_t first = cell.find_first_of("-0123456789");
  if (first == std::string_view::npos) return false;
  const std::size_t end = has_digits ? cell.find_last_of(decimal_digits) + 1 : first + 1;
  const std::string_view before = without_gap(cell.substr(0, first));
  const std::string_view after = without_gap(cell.substr(end));
  if (before.empty() == after.empty()) return false;
  number.currency_leads = after.empty();
  number.currency = number.currency_leads ? before : after;
  number.amount = model::text(negative ? "-" : "", has_digits ? cell.substr(first, end - first) : "0");
  return is_currency(number.currency);
}

}  // namespace

std::string_view trimmed_cell(std::string_view cell) {
  for (std::size_t before = 0; before != cell.size();) {
    before = cell.size();
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\xC2\xA0"}) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return cell;
}

std::optional<CellNumber> read_cell_number(std::string_view cell) {
  CellNumber number;
  if (!split_money(cell, number)) number = {.amount = std::string(cell)};
  const std::size_t mark = number.amount.find_last_of(".,");
  const char written = mark == std::string::npos ? '.' : number.amount[mark];
  const Result<double> value = parse_cell_number(number.amount, written);
  if (!value) return std::nullopt;
  number.with_point = number.with_comma = *value;
  if (mark != std::string::npos && !parse_cell_number(number.amount, other_mark(written))) {
    const Result<double> thousands = parse_cell_number(std::string(number.amount).erase(mark, 1), written);
    if (thousands) (written == '.' ? number.with_comma : number.with_point) = *thousands;
  }
  return number;
}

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
    if (cell[mark] != decimal_mark && mark <= 3 && ungrouped(cell))
      return Error(Code::malformed, "could have a thousands separator or a decimal mark");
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
  static constexpr auto words = std::to_array<std::string_view>(
      {"total",    "totals",         "grand_total", "subtotal", "sum",   "summe", "gesamt",
       "ergebnis", "gesamtergebnis", "totaal",      "totale",   "somme", "suma",  "summa",
       "razem",    "Итого",          "Всего",       "合计",     "总计",  "合計",  "합계"});
  if (name.ends_with(':')) name = trimmed_cell(name.substr(0, name.size() - 1));
  return std::find(words.begin(), words.end(), column_key(name)) != words.end();
}

bool is_shown_sum(double total, double sum) { return std::abs(total - sum) <= 0.01 * std::abs(sum); }

}  // namespace ducat::format
