#include "lab/assign/weight_file.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "format/csv.hpp"
#include "format/limits.hpp"
#include "format/text_file.hpp"

namespace ducat::lab::assign {
namespace {

using format::in_quotes;

/// A header is known by two filled cells, which a blank corner and a single slot would not make.
std::string with_corner(std::string_view bytes) {
  bytes = format::without_byte_order_mark(bytes);
  const std::string_view first_line = bytes.substr(0, bytes.find_first_of("\r\n"));
  const std::size_t first_name = first_line.find_first_not_of(",;\t ");
  return model::text(first_name == 1 && bytes[0] != ' ' ? "(option)" : "", bytes);
}

void read_option(format::CsvReader& sheet, WeightTable& table, std::set<std::size_t>& unheaded,
                 format::Report& report) {
  const std::string& option = sheet.cells()[0];
  std::vector<double>& weights = table.weights.emplace_back();
  table.options.push_back(option);
  for (std::size_t column = 1; column < sheet.cells().size(); ++column) {
    const std::string& slot = sheet.headings()[column];
    if (slot.empty()) {
      if (!sheet.cells()[column].empty() && unheaded.insert(column).second)
        report.error(sheet.line(), in_quotes(option), " has a weight in a column that names no slot");
      continue;
    }
    weights.push_back(sheet.number(column).value_or(0));
    if (weights.back() < 0 || weights.back() > max_weight) {
      report.error(sheet.line(), "the weight of ", in_quotes(option), " for ", in_quotes(slot),
                   " must be from 0 to ", max_weight);
    }
  }
}

/// A last column that is named as a total and holds each row's sum is no slot.
void drop_total_column(WeightTable& table) {
  const auto ends_in_sum = [](const std::vector<double>& row) {
    return format::is_shown_sum(row.back(), std::accumulate(row.begin(), row.end() - 1, 0.0));
  };
  if (table.slots.size() < 2 || !format::names_a_total(table.slots.back()) ||
      !std::all_of(table.weights.begin(), table.weights.end(), ends_in_sum)) {
    return;
  }
  table.slots.pop_back();
  for (std::vector<double>& row : table.weights) row.pop_back();
}

Result<WeightTable> read_weight_table(const std::string& path) {
  const Result<std::string> file = format::read_file(path, format::input_limits::csv_bytes);
  if (!file) return file.error();
  const std::string bytes = with_corner(*file);
  format::Report report(path);
  format::CsvReader sheet(bytes, {}, report);
  WeightTable table{path};
  std::vector<std::size_t> columns;
  for (std::size_t column = 1; column < sheet.headings().size(); ++column) {
    if (sheet.headings()[column].empty()) continue;
    table.slots.push_back(sheet.headings()[column]);
    columns.push_back(column);
  }
  if (table.slots.size() > max_slots) {
    report.error(sheet.line(), "the table has ", table.slots.size(), " slots, and the limit is ", max_slots);
    return report.result(Code::bad_argument).error();
  }
  sheet.survey(0, columns);
  std::set<std::string> seen;
  std::set<std::size_t> unheaded;
  while (sheet.next()) {
    const std::string& option = sheet.cells()[0];
    if (option.empty()) {
      report.error(sheet.line(), "every option needs a name in the first column");
    } else if (!seen.insert(option).second) {
      report.error(sheet.line(), "the option ", in_quotes(option), " is named twice");
    }
    read_option(sheet, table, unheaded, report);
    if (table.options.size() * table.slots.size() > max_cells) {
      report.error(sheet.line(), "the table has more than the limit of ", max_cells, " cells");
      break;
    }
  }
  if (report.errors() == 0 && table.options.empty()) report.error(0, "the table has no options");
  if (const Result<void> sound = report.result(Code::bad_argument); !sound) return sound.error();
  drop_total_column(table);
  return table;
}

Result<void> has_slots_of(const WeightTable& table, const WeightTable& other) {
  const std::set<std::string> slots(table.slots.begin(), table.slots.end());
  for (const std::string& slot : other.slots) {
    if (slots.contains(slot)) continue;
    return model::failure(Code::bad_argument, table.name, " has no slot ", in_quotes(slot), ", which ",
                          other.name, " has");
  }
  return {};
}

void order_slots(WeightTable& table, const std::vector<std::string>& slots) {
  std::map<std::string, std::size_t> column;
  for (const std::string& slot : table.slots) column.emplace(slot, column.size());
  for (std::vector<double>& weights : table.weights) {
    const std::vector<double> given = weights;
    for (std::size_t slot = 0; slot < slots.size(); ++slot) weights[slot] = given[column[slots[slot]]];
  }
  table.slots = slots;
}

}  // namespace

Result<std::vector<WeightTable>> read_weight_tables(const std::vector<std::string>& paths) {
  if (paths.size() > max_tables) {
    return model::failure(Code::bad_argument, "there are ", paths.size(), " tables, and the limit is ",
                          max_tables);
  }
  std::vector<WeightTable> tables;
  for (const std::string& path : paths) {
    Result<WeightTable> table = read_weight_table(path);
    if (!table) return table.error();
    if (!tables.empty()) {
      for (const Result<void>& same : {has_slots_of(*table, tables[0]), has_slots_of(tables[0], *table)}) {
        if (!same) return same.error();
      }
      order_slots(*table, tables[0].slots);
    }
    tables.push_back(std::move(*table));
  }
  return tables;
}

std::optional<std::string> total_row(const WeightTable& table) {
  if (table.options.size() < 3) return std::nullopt;
  const std::vector<double>& last = table.weights.back();
  for (std::size_t slot = 0; slot < last.size(); ++slot) {
    double sum = 0;
    for (std::size_t option = 0; option + 1 < table.options.size(); ++option)
      sum += table.weights[option][slot];
    if (!format::is_shown_sum(last[slot], sum)) return std::nullopt;
  }
  return table.options.back();
}

}  // namespace ducat::lab::assign
