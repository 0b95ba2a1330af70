// A sheet's numbers, each read in the light of the others: "1,250.5" settles what "6,000" means.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "format/diagnostics.hpp"

namespace ducat::format {

struct CellNumber;

constexpr char other_mark(char decimal_mark) { return decimal_mark == '.' ? ',' : '.'; }

/// Sees every cell first, and then reads them.
class SheetNumbers {
 public:
  SheetNumbers() = default;
  /// `own_mark` is the decimal mark that goes with the file's separator.
  SheetNumbers(const std::vector<std::string>& headings, char own_mark);

  void see(std::uint32_t line, std::size_t column, const std::string& cell);
  /// Whether, in any of the columns, the row has the sum of the cells seen so far, and that is not 0.
  bool holds_a_sum(const std::vector<std::string>& row, const std::vector<std::size_t>& columns) const;
  /// None for a faulty cell. A fault of a whole column, or of the file's marks, is reported once.
  std::optional<double> read(std::uint32_t line, std::size_t column, const std::string& cell, Report& report);

 private:
  struct Column {
    std::string heading;
    double sum_with_point = 0;
    double sum_with_comma = 0;
    std::size_t numbers = 0;
    std::size_t others = 0;
    std::string currency;
    bool reported = false;
  };
  /// What speaks for one decimal mark. Each text is the first such cell, and its line.
  struct Evidence {
    std::string shown;       ///< by a number that can only be read so
    std::string hinted;      ///< by money, which seldom has three decimals
    bool formatted = false;  ///< shown with thousands or a currency, so it is no slip of a finger
  };

  Evidence& evidence(char mark) { return evidence_[mark == '.' ? 0 : 1]; }
  void weigh(std::uint32_t line, const std::string& cell, const CellNumber& number);
  const std::string& witness(char mark);
  std::optional<char> mark_for(const CellNumber& number);
  void report_ambiguity(std::uint32_t line, const Column& column, const std::string& cell,
                        const CellNumber& number, Report& report);

  std::vector<Column> columns_;
  char own_mark_ = '.';
  std::array<Evidence, 2> evidence_;
  bool ambiguity_reported_ = false;
};

}  // namespace ducat::format
