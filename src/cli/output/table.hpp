// Columns aligned by display width. Cells go through model::printable.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ducat::cli {

class Table {
 public:
  /// A heading that starts with '>' is aligned right, for numbers. If all are empty, none is printed.
  explicit Table(const std::vector<std::string>& headings);

  /// Missing cells are blank.
  void add(std::vector<std::string> cells);
  bool empty() const { return rows_.size() == 1; }
  /// Leaves out each column whose cells are all blank.
  void print(std::string_view indent = {}) const;

 private:
  std::vector<bool> right_aligned_;
  std::vector<std::vector<std::string>> rows_;  ///< the headings first
};

/// How many terminal columns printable text takes.
std::size_t display_width(const std::string& text);

}  // namespace ducat::cli
