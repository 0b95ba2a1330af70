#include "format/economy/sheet_rows.hpp"

#include <algorithm>
#include <cmath>

namespace ducat::format {
namespace {

void warn_of_other_columns(const CsvReader& sheet, const SheetShape& shape, Report& report) {
  std::vector<std::string_view> keys{shape.name_column};
  for (const SheetKey& each : shape.keys) keys.push_back(each.key);
  for (std::size_t i = 0; i < sheet.columns().size(); ++i) {
    const std::string& key = sheet.columns()[i];
    if (key.empty() || std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
    report.warn(sheet.line(), "the column ", in_quotes(sheet.headings()[i]), " is not ", shape.noun,
                " key and is ignored", suggest(key, keys));
  }
}

}  // namespace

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
        sheet.line(), sheet.columns()[column], ": ", in_quotes(cell),
        " is not all the digits of a whole number; in a spreadsheet, format the column as text");
  }
  value.type = Value::Type::text;
  value.text = std::to_string(static_cast<std::int64_t>(*number));
}

/// As "badge:3 iron bar:2". A name runs up to a colon that digits follow, so it may have spaces and colons.
void amounts_cell(CsvReader& sheet, std::size_t column, Report& report, Value& value) {
  const std::string_view cell = sheet.cells()[column];
  constexpr std::string_view gaps = " \t\r\n,;";
  std::size_t start = 0;
  for (std::size_t colon = cell.find(':'); colon != cell.npos; colon = cell.find(':', colon + 1)) {
    const std::size_t first = std::min(cell.find_first_not_of(' ', colon + 1), cell.size());
    const std::size_t end = std::min(cell.find_first_not_of("0123456789", first), cell.size());
    if (end == first || (end < cell.size() && gaps.find(cell[end]) == gaps.npos)) continue;
    // "gold:1,500" is not 1.
    if (end + 1 < cell.size() && cell[end] == ',' && cell[end + 1] >= '0' && cell[end + 1] <= '9') break;
    value.children.push_back({Value::Type::integer, false, value.line, 0,
                              std::string(cell.substr(first, end - first)),
                              std::string(trimmed_cell(cell.substr(start, colon - start)))});
    start = std::min(cell.find_first_not_of(gaps, end), cell.size());
  }
  if (start == cell.size()) {
    value.type = Value::Type::table;
  } else {
    report.error(sheet.line(), sheet.columns()[column], ": ", in_quotes(cell),
                 " is not names with whole amounts, such as 'badge:3 iron_bar:2'");
  }
}

Value read_sheet_rows(std::string_view bytes, const SheetShape& shape, Report& report,
                      const std::function<bool(const Field&)>& add) {
  Value row{Value::Type::table};
  CsvReader sheet(bytes, {shape.name_column}, report);
  const std::optional<std::size_t> name_column = sheet.column(shape.name_column);
  if (!name_column) {
    if (report.errors() == 0)
      report.error(sheet.line(), "the header has no '", shape.name_column, "' column");
    return row;
  }
  warn_of_other_columns(sheet, shape, report);
  std::vector<std::pair<std::size_t, SheetKey>> columns;
  std::vector<std::size_t> number_columns;
  for (const SheetKey& each : shape.keys) {
    const std::optional<std::size_t> column = sheet.column(each.key);
    if (!column) continue;
    columns.emplace_back(*column, each);
    if (each.read == number_cell || each.read == number_or_false_cell) number_columns.push_back(*column);
  }
  sheet.survey(sheet.column(shape.totals_column).value_or(*name_column), number_columns, shape.drops_totals);

  while (sheet.next()) {
    row.key = sheet.cells()[*name_column];
    row.line = sheet.line();
    if (const std::string fault = name_fault(row.key); !fault.empty()) {
      report.error(row.line, "the row's ", shape.name_column, ' ', fault);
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
    if (!add(Field(&row, report))) break;
  }
  return row;
}

}  // namespace ducat::format
