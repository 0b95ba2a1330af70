// A spreadsheet as people save it:
//   Report report(path);
//   CsvReader sheet(bytes, {"name"}, report);
//   sheet.survey(name_column, number_columns);
//   while (sheet.next()) use(sheet.line(), sheet.cells());
//   if (report.errors() > 0) ...
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/csv_numbers.hpp"
#include "format/diagnostics.hpp"

namespace ducat::format {

class CsvSplitter;

/// Takes commas, semicolons or tabs, any line ending, a byte-order mark, titles and blank rows.
class CsvReader {
 public:
  /// The header is the first row that has any of `landmarks` as a column; with none, the first with two cells
  /// filled. The bytes and the report must outlive the reader. After an error here there are no rows.
  CsvReader(std::string_view bytes, const std::vector<std::string_view>& landmarks, Report& report);
  ~CsvReader();

  /// As written, but trimmed. A column may have none.
  const std::vector<std::string>& headings() const { return headings_; }
  /// The same as keys: "Sell Price" is "sell_price".
  const std::vector<std::string>& columns() const { return columns_; }
  std::optional<std::size_t> column(std::string_view key) const;

  /// Looks through the rows once, before the first `next`, for how these columns write their numbers. With
  /// `drop_totals`, `next` leaves out a last row that is named as a total and holds a column's sum.
  void survey(std::size_t name_column, const std::vector<std::size_t>& number_columns,
              bool drop_totals = true);

  /// Moves to the next row that is not blank. A faulty row is reported and passed over.
  bool next();
  /// Where the row starts; before the first, the header.
  std::uint32_t line() const { return line_; }
  /// One for each column, trimmed.
  const std::vector<std::string>& cells() const { return cells_; }

  /// None for an empty cell, and for a faulty one, which is reported.
  std::optional<double> number(std::size_t column);
  std::optional<bool> flag(std::size_t column) const;

 private:
  bool find_header(const std::vector<std::string_view>& landmarks);
  bool read_row();
  bool is_named_a_total(std::size_t name_column) const;

  Report* report_;
  std::string_view rest_;
  char delimiter_ = ',';
  std::unique_ptr<CsvSplitter> splitter_;
  std::vector<std::string> headings_;
  std::vector<std::string> columns_;
  std::vector<std::string> cells_;
  std::uint32_t line_ = 0;
  std::uint32_t lines_read_ = 0;
  std::uint32_t totals_line_ = 0;
  SheetNumbers numbers_;
};

/// A finite number as spreadsheets write it: "1234.5", "1,234.5", "1.234,5", "1 234,5". Where a lone mark
/// could part thousands or decimals, it must be `decimal_mark`. An error's message follows the cell's text.
Result<double> parse_cell_number(std::string_view cell, char decimal_mark);

/// A cell's number under either decimal mark. It may be formatted as money: "$15,000", "15 000 €", "($5)".
struct CellNumber {
  double with_point = 0;
  double with_comma = 0;
  std::string amount;  ///< without the currency
  std::string currency;
  bool currency_leads = false;

  bool is_ambiguous() const { return with_point != with_comma; }
  double with(char decimal_mark) const { return decimal_mark == '.' ? with_point : with_comma; }
};
std::optional<CellNumber> read_cell_number(std::string_view cell);

/// Without the spaces around it, of any kind that spreadsheets write.
std::string_view trimmed_cell(std::string_view cell);

/// True or false, yes or no, y or n, 1 or 0, in any case.
std::optional<bool> parse_cell_flag(std::string_view cell);

/// In lower case, with an underscore for each run of spaces and hyphens.
std::string column_key(std::string_view heading);
/// Whether a row of this name probably only sums the others.
bool names_a_total(std::string_view name);
/// Whether `total` is `sum`, given that a spreadsheet saves its cells rounded as they are shown.
bool is_shown_sum(double total, double sum);

}  // namespace ducat::format
