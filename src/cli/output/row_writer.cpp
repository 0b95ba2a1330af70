#include "cli/output/row_writer.hpp"

#include <csv.h>

#include "cli/output/print.hpp"

namespace ducat::cli {

RowWriter::RowWriter(std::vector<std::string> columns, bool csv)
    : columns_(std::move(columns)), csv_(csv), on_terminal_(output_is_terminal()) {
  if (!csv_) return;
  std::string header;
  for (const std::string& column : columns_) header += (header.empty() ? "" : ",") + column;
  write_out(header + '\n');
}

std::string RowWriter::csv_field(const Cell& cell) const {
  if (!cell.is_text || cell.text.empty()) return cell.text;
  std::string text = on_terminal_ ? model::printable(cell.text) : cell.text;
  // A spreadsheet runs a cell that starts like a formula. Marking an apostrophe too keeps this reversible.
  if (std::string_view("=+-@' \t\r\n").find(text.front()) != std::string_view::npos) text.insert(0, 1, '\'');
  std::string quoted(2 * text.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
  return quoted;
}

void RowWriter::print(const std::vector<Cell>& row) const {
  if (csv_) {
    std::string line;
    for (std::size_t index = 0; index < columns_.size(); ++index) line += csv_field(row[index]) + ',';
    line.back() = '\n';
    return write_out(line);
  }
  Json json = Json::object();
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    const Cell& cell = row[index];
    json.set(columns_[index], cell.is_text ? Json::name(cell.text) : Json::raw(cell.text));
  }
  print_json(json);
}

}  // namespace ducat::cli
