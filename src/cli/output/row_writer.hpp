// Rows for other programs, printed as they come.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/output/json.hpp"

namespace ducat::cli {

/// Text or a number. Empty text is a blank cell, or null.
struct Cell {
  Cell(const std::string& name) : text(name), is_text(true) {}
  Cell(const char* name) : text(name), is_text(true) {}
  Cell(std::int64_t number) : text(std::to_string(number)) {}
  Cell(double number) : text(Json(number).text()) {}

  std::string text;
  bool is_text = false;
};

class RowWriter {
 public:
  /// CSV starts with its header. Otherwise each row is a JSON object on one line.
  RowWriter(std::vector<std::string> columns, bool csv);

  /// Cells past the last column are left out.
  void print(const std::vector<Cell>& row) const;

 private:
  std::string csv_field(const Cell& cell) const;

  std::vector<std::string> columns_;
  bool csv_;
  bool on_terminal_;
};

}  // namespace ducat::cli
