#include "cli/output/table.hpp"

#include <algorithm>
#include <boost/nowide/utf/convert.hpp>

#include "cli/output/print.hpp"
#include "system/console.hpp"

namespace ducat::cli {

std::size_t display_width(const std::string& text) {
  if (std::all_of(text.begin(), text.end(), [](char byte) { return (byte & 0x80) == 0; })) return text.size();
  std::size_t width = 0;
  for (const char32_t letter :
       boost::nowide::utf::convert_string<char32_t>(text.data(), text.data() + text.size())) {
    width += system::columns_of(letter);
  }
  return width;
}

Table::Table(const std::vector<std::string>& headings) : rows_(1) {
  for (const std::string& heading : headings) {
    right_aligned_.push_back(heading.starts_with('>'));
    rows_[0].push_back(model::printable(heading.substr(right_aligned_.back() ? 1 : 0)));
  }
}

void Table::add(std::vector<std::string> cells) {
  cells.resize(right_aligned_.size());
  for (std::string& cell : cells) cell = model::printable(cell);
  rows_.push_back(std::move(cells));
}

void Table::print(std::string_view indent) const {
  std::vector<std::size_t> widths(right_aligned_.size());
  for (std::size_t column = 0; column < widths.size(); ++column) {
    std::size_t& width = widths[column];
    for (std::size_t row = 1; row < rows_.size(); ++row)
      width = std::max(width, display_width(rows_[row][column]));
    if (width > 0 || empty()) width = std::max(width, display_width(rows_[0][column]));
  }
  for (const auto& row : rows_) {
    std::string line(indent);
    for (std::size_t column = 0; column < widths.size(); ++column) {
      if (widths[column] == 0) continue;
      const std::string padding(widths[column] - display_width(row[column]), ' ');
      line += right_aligned_[column] ? padding + row[column] : row[column] + padding;
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty() || &row != &rows_.front()) write_out(line + '\n');
  }
}

}  // namespace ducat::cli
