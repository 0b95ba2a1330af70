#include "format/csv_numbers.hpp"

#include <algorithm>
#include <utility>

#include "format/csv.hpp"

namespace ducat::format {

SheetNumbers::SheetNumbers(const std::vector<std::string>& headings, char own_mark) : own_mark_(own_mark) {
  for (const std::string& heading : headings) columns_.push_back({heading});
}

void SheetNumbers::see(std::uint32_t line, std::size_t column, const std::string& cell) {
  if (cell.empty()) return;
  Column& seen = columns_[column];
  const std::optional<CellNumber> number = read_cell_number(cell);
  ++(number ? seen.numbers : seen.others);
  if (!number) return;
  seen.sum_with_point += number->with_point;
  seen.sum_with_comma += number->with_comma;
  if (seen.currency.empty()) seen.currency = number->currency;
  weigh(line, cell, *number);
}

void SheetNumbers::weigh(std::uint32_t line, const std::string& cell, const CellNumber& number) {
  const std::string& amount = number.amount;
  const std::size_t last = amount.find_last_of(".,");
  if (last == std::string::npos) return;
  const char mark = amount[last];
  const auto note = [&](std::string& first) {
    if (first.empty()) first = model::text(in_quotes(cell), " on line ", line);
  };
  if (!number.is_ambiguous()) {
    Evidence& found = evidence(amount.find(mark) == last ? mark : other_mark(mark));
    note(found.shown);
    const bool grouped = amount.find_first_not_of("+-0123456789") < last;
    if (grouped || !number.currency.empty()) found.formatted = true;
  } else if (!number.currency.empty() && (mark != own_mark_ || number.currency_leads == (mark == ','))) {
    // Where the currency leads, as in $15,000, commas part thousands. Where it follows, points do.
    note(evidence(other_mark(mark)).hinted);
  }
}

const std::string& SheetNumbers::witness(char mark) {
  const bool any_shown = !evidence('.').shown.empty() || !evidence(',').shown.empty();
  return any_shown ? evidence(mark).shown : evidence(mark).hinted;
}

std::optional<char> SheetNumbers::mark_for(const CellNumber& number) {
  const char foreign = other_mark(own_mark_);
  const bool for_own = !witness(own_mark_).empty();
  if (witness(foreign).empty()) {
    const bool plain_decimal = number.currency.empty() && number.amount.find(own_mark_) != std::string::npos;
    return for_own || plain_decimal ? std::optional(own_mark_) : std::nullopt;
  }
  // One mistyped "15,00" must not make every "6,000" a 6.
  const bool may_be_a_slip = !evidence(foreign).shown.empty() && !evidence(foreign).formatted;
  return for_own || may_be_a_slip ? std::nullopt : std::optional(foreign);
}

bool SheetNumbers::holds_a_sum(const std::vector<std::string>& row,
                               const std::vector<std::size_t>& columns) const {
  return std::any_of(columns.begin(), columns.end(), [&](std::size_t column) {
    const std::optional<CellNumber> total = read_cell_number(row[column]);
    return total && total->with_point != 0 &&
           (is_shown_sum(total->with_point, columns_[column].sum_with_point) ||
            is_shown_sum(total->with_comma, columns_[column].sum_with_comma));
  });
}

std::optional<double> SheetNumbers::read(std::uint32_t line, std::size_t column, const std::string& cell,
                                         Report& report) {
  Column& seen = columns_[column];
  const std::optional<CellNumber> number = read_cell_number(cell);
  if (!number) {
    const bool whole_column = seen.numbers == 0 && seen.others > 1;
    if (!whole_column || !std::exchange(seen.reported, true)) {
      report.error(line, seen.heading, ": ", in_quotes(cell), " is not a number",
                   whole_column ? ", nor is any other cell of the column" : "");
    }
    return std::nullopt;
  }
  if (!number->currency.empty() && number->currency != seen.currency) {
    if (!std::exchange(seen.reported, true)) {
      report.error(line, seen.heading, ": ", in_quotes(cell), " is in a column of ", in_quotes(seen.currency),
                   ", and nothing is converted; give the column one currency sign, or none");
    }
    return std::nullopt;
  }
  if (!number->is_ambiguous()) return number->with_point;
  if (const std::optional<char> mark = mark_for(*number)) return number->with(*mark);
  if (!std::exchange(ambiguity_reported_, true)) report_ambiguity(line, seen, cell, *number, report);
  return std::nullopt;
}

void SheetNumbers::report_ambiguity(std::uint32_t line, const Column& column, const std::string& cell,
                                    const CellNumber& number, Report& report) {
  if (const std::string& contrary = witness(other_mark(own_mark_)); !contrary.empty()) {
    return report.error(line, "beside ", contrary, ", ", in_quotes(cell), " on line ", line,
                        " could have a thousands separator; use one decimal mark and no separators");
  }
  const std::size_t mark = number.amount.find_last_of(".,");
  const std::string whole = number.amount.substr(0, mark);
  const std::string rest = number.amount.substr(mark + 1);
  report.error(line, column.heading, ": ", in_quotes(cell),
               " could have a thousands separator or a decimal mark; write ", whole, rest, " or ", whole,
               own_mark_, rest, ", and likewise in the rest of the file");
}

}  // namespace ducat::format
