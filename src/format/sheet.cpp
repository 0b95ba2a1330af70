#include <csv.h>

#include <ducat/source.hpp>

#include "format/value.hpp"

namespace ducat {

Sheet::Cell::Cell(double number) : text(format::write_number(number)) {
  // In a sheet, 1.125 could be a thousand and more.
  if (text.size() > 4 && text[text.size() - 4] == '.' && text.find('e') == std::string::npos) text += '0';
}

Sheet Sheet::with_columns(const std::vector<std::string>& columns) {
  Sheet sheet;
  sheet.columns_ = columns.size();
  sheet.add({columns.begin(), columns.end()});
  return sheet;
}

Sheet Sheet::from_csv(std::string text) {
  Sheet sheet;
  sheet.csv_ = std::move(text);
  return sheet;
}

void Sheet::add(const std::vector<Cell>& row) {
  ++lines_;
  if (row.size() != columns_ && fault_.empty())
    fault_ =
        model::text("line ", lines_, " has ", row.size(), " cells, and there are ", columns_, " columns");
  for (const Cell& cell : row) {
    if (&cell != row.data()) csv_ += ',';
    if (cell.text.find_first_of(",;\t\"\r\n") == std::string::npos) {
      csv_ += cell.text;
      continue;
    }
    const std::size_t start = csv_.size();
    csv_.resize(start + 2 * cell.text.size() + 2);
    csv_.resize(start + csv_write(&csv_[start], csv_.size() - start, cell.text.data(), cell.text.size()));
  }
  csv_ += '\n';
}

}  // namespace ducat
