#include <algorithm>
#include <array>
#include <cmath>

#include "format/csv.hpp"
#include "format/economy/sections.hpp"

namespace ducat::format {
namespace {

/// Gives the value the type that its key has in TOML, or leaves it null after reporting a fault.
using CellReader = void(CsvReader& sheet, std::size_t column, Report& report, Value& value);

void text_cell(CsvReader& sheet, std::size_t column, Report& /*report*/, Value& value) {
  value.type = Value::Type::text;
  value.text = sheet.cells()[column];
}

void flag_cell(CsvReader& sheet, std::size_t column, Report& /*report*/, Value& value) {
  if (const std::optional<bool> flag = sheet.flag(column)) {
    value.type = Value::Type::boolean;
    value.number = *flag ? 1 : 0;
  }
}

void number_cell(CsvReader& sheet, std::size_t column, Report& /*report*/, Value& value) {
  if (const auto number = sheet.cells()[column] == "inf" ? model::infinity : sheet.number(column)) {
    value.type = Value::Type::real;
    value.number = *number;
  }
}

void number_or_false_cell(CsvReader& sheet, std::size_t column, Report& report, Value& value) {
  const std::string& cell = sheet.cells()[column];
  const bool is_false = cell != "0" && !parse_cell_flag(cell).value_or(true);
  (is_false ? flag_cell : number_cell)(sheet, column, report, value);
}

void tags_cell(CsvReader& sheet, std::size_t column, Report& /*report*/, Value& value) {
  value.type = Value::Type::list;
  for (std::string_view rest = sheet.cells()[column]; !rest.empty();) {
    const std::string_view tag = rest.substr(0, rest.find_first_of(" \t\r\n"));
    rest.remove_prefix(std::min(tag.size() + 1, rest.size()));
    if (!tag.empty()) value.children.push_back({Value::Type::text, false, value.line, 0, std::string(tag)});
  }
}

/// A spreadsheet may have written 501 as "501.0", or a long id as "1.23457E+17".
void id_cell(CsvReader& sheet, std::size_t column, Report& report, Value& value) {
  const std::string& cell = sheet.cells()[column];
  const bool reformatted = cell.find_first_not_of("0123456789.,+-eE") == std::string::npos &&
                           cell.find_first_of(".,+") != std::string::npos;
  if (!reformatted) return text_cell(sheet, column, report, value);
  const std::optional<double> number = sheet.number(column);
  if (!number) return;
  if (*number != std::floor(*number) || std::abs(*number) >= 1e15 ||
      cell.find_first_of("eE") != std::string::npos) {
    return report.error(
        sheet.line(), "id: ", in_quotes(cell),
        " is not all the digits of a whole number; in a spreadsheet, format the column as text");
  }
  value.type = Value::Type::text;
  value.text = std::to_string(static_cast<std::int64_t>(*number));
}

struct CatalogKey {
  std::string_view key;
  CellReader* read;
};

constexpr std::array<CatalogKey, 15> catalog_keys{{{"price", number_cell},
                                                   {"for_sale", flag_cell},
                                                   {"sell_price", number_or_false_cell},
                                                   {"min_price", number_cell},
                                                   {"max_price", number_cell},
                                                   {"min_sell_price", number_cell},
                                                   {"max_sell_price", number_cell},
                                                   {"family", text_cell},
                                                   {"tags", tags_cell},
                                                   {"id", id_cell},
                                                   {"renamed_from", text_cell},
                                                   {"currency", text_cell},
                                                   {"resale_window", text_cell},
                                                   {"resale_scope", text_cell},
                                                   {"par_ratio", number_or_false_cell}}};

void warn_of_other_columns(const CsvReader& sheet, Report& report) {
  std::vector<std::string_view> keys{"name"};
  for (const CatalogKey& each : catalog_keys) keys.push_back(each.key);
  for (std::size_t i = 0; i < sheet.columns().size(); ++i) {
    const std::string& key = sheet.columns()[i];
    if (key.empty() || std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
    report.warn(sheet.line(), "the column ", in_quotes(sheet.headings()[i]),
                " is not an item key and is ignored", suggest(key, keys));
  }
}

}  // namespace

void read_catalog(const model::ConfigSource& source, Report& report, ItemReader& items) {
  const std::string& bytes = source.catalog;
  CsvReader sheet(bytes, {"name"}, report);
  const std::optional<std::size_t> name_column = sheet.column("name");
  if (!name_column) {
    if (report.errors() == 0) report.error(sheet.line(), "the header has no 'name' column");
    return;
  }
  warn_of_other_columns(sheet, report);
  std::vector<std::pair<std::size_t, CatalogKey>> columns;
  std::vector<std::size_t> number_columns;
  for (const CatalogKey& each : catalog_keys) {
    const std::optional<std::size_t> column = sheet.column(each.key);
    if (!column) continue;
    columns.emplace_back(*column, each);
    if (each.read == number_cell || each.read == number_or_false_cell) number_columns.push_back(*column);
  }
  sheet.survey(*name_column, number_columns, source.format >= 2);  // format 1 traded a row of totals

  items.expect_rows(static_cast<std::size_t>(std::count(bytes.begin(), bytes.end(), '\n')));
  Value row{Value::Type::table};
  while (sheet.next()) {
    row.key = sheet.cells()[*name_column];
    row.line = sheet.line();
    if (const std::string fault = name_fault(row.key); !fault.empty()) {
      report.error(row.line, "the row's name ", fault);
      report.lose_rows();
      continue;
    }
    row.children.clear();
    for (const auto& [column, each] : columns) {
      if (sheet.cells()[column].empty()) continue;
      Value& value = row.children.emplace_back();
      value.key = each.key;
      value.line = row.line;
      each.read(sheet, column, report, value);
      if (value.type != Value::Type::null) continue;
      if (each.read == id_cell) report.lose_rows();  // rules may name the item by it
      row.children.pop_back();
    }
    if (!items.add_row(Field(&row, report))) return;
  }
  if (row.line == 0 && report.errors() == 0) report.warn(0, "the catalog has a header but no items");
  if (names_a_total(row.key)) {
    report.warn(row.line, in_quotes(row.key),
                " is read as an item, since it holds no column's sum; delete the row if it is none");
  }
}

}  // namespace ducat::format
