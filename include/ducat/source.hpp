// An economy that the host supplies in code, so that the game's own data stays the source.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <ducat/result.hpp>

namespace ducat {

/// Rows of items or listings, with the columns and checks of their CSV files. Errors count the header as
/// line 1.
class DUCAT_API Sheet {
 public:
  /// Text as a CSV file would have it, a number, a flag, or nothing.
  struct DUCAT_API Cell {
    Cell(std::nullopt_t = std::nullopt) {}
    Cell(const char* given) : text(given != nullptr ? given : "") {}
    Cell(std::string given) : text(std::move(given)) {}
    Cell(std::string_view given) : text(given) {}
    Cell(bool flag) : text(flag ? "true" : "false") {}
    Cell(double number);
    template <class Whole, std::enable_if_t<std::is_integral_v<Whole>, int> = 0>
    Cell(Whole number) : text(std::to_string(number)) {}
    template <class Value>
    Cell(const std::optional<Value>& value) : Cell(value ? Cell(*value) : Cell()) {}

    std::string text;
  };

  /// Supplies nothing.
  Sheet() = default;
  static Sheet with_columns(const std::vector<std::string>& columns);
  static Sheet from_csv(std::string text);

  /// One cell for each column. Otherwise the economy is refused when it is opened or applied.
  void add(const std::vector<Cell>& row);

  const std::string& csv() const noexcept { return csv_; }
  const std::string& fault() const noexcept { return fault_; }

 private:
  std::string csv_;
  std::string fault_;
  std::size_t columns_ = 0;
  std::size_t lines_ = 0;
};

struct EconomySource {
  std::string file;  ///< the TOML file. With `text`, it is only the name in messages and the base of paths.
  std::string text;  ///< TOML. With no file either, `open` has the defaults, and `apply` keeps all but the
                     ///< rows given.
  Sheet items;       ///< in place of `catalog`
  Sheet listings;    ///< in place of `listings`
};

}  // namespace ducat
