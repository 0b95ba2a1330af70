// An economy from the caller's text and rows.
#include <cmath>

#include "c_api/values.hpp"

namespace ducat::c_api {
namespace {

Sheet::Cell cell_of(const ducat_sheet& rows, std::size_t at) {
  if (rows.cells[at] == nullptr && rows.numbers != nullptr && !std::isnan(rows.numbers[at]))
    return rows.numbers[at];
  return rows.cells[at];
}

Sheet to_sheet(const ducat_sheet* given, const char* name) {
  if (given == nullptr) return {};
  const ducat_sheet rows = Structs(given, name).read();
  if ((rows.csv != nullptr) == (rows.column_count != 0)) wrong_argument(name, " needs either csv or columns");
  if (rows.csv != nullptr) return Sheet::from_csv(std::string(optional_text(rows.csv, "a sheet's csv")));

  std::vector<std::string> columns;
  for (const char* column : required_array(rows.columns, rows.column_count, "a sheet's columns")) {
    columns.emplace_back(required(column, "the name of a column"));
  }
  required_array(rows.cells, rows.row_count, "a sheet's cells");
  Sheet sheet = Sheet::with_columns(columns);
  std::vector<Sheet::Cell> row(columns.size());
  for (std::size_t at = 0; at < rows.row_count * row.size();) {
    for (Sheet::Cell& cell : row) cell = cell_of(rows, at++);
    sheet.add(row);
  }
  return sheet;
}

}  // namespace

EconomySource to_source(const ducat_source* given) {
  const ducat_source source = Structs(given, "source").read();
  return {std::string(optional_text(source.file, "the source's file")),
          std::string(optional_text(source.text, "the source's text")),
          to_sheet(source.items, "the sheet of items"), to_sheet(source.listings, "the sheet of listings")};
}

}  // namespace ducat::c_api
