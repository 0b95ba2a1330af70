// What TOML, JSON and a catalog's row are turned into, so that one strict reader serves them all.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/diagnostics.hpp"

namespace ducat::format {

struct Value {
  enum class Type : std::uint8_t { null, boolean, integer, real, text, date, list, table };

  Type type = Type::null;
  bool taken = false;  ///< a reader has asked for it
  std::uint32_t line = 0;
  double number = 0;              ///< also a boolean, as 0 or 1
  std::string text;               ///< also all the digits of an integer, and a date or time as RFC 3339
  std::string key;                ///< in a table
  std::vector<Value> children;    ///< in the file's order
  const Value* parent = nullptr;  ///< set when it is taken
};

/// None after an error, which the report then has.
std::optional<Value> parse_toml(std::string_view bytes, Report& report);
std::optional<Value> parse_json(std::string_view line, Report& report);

/// As a JSON string, all in ASCII.
std::string write_json_string(std::string_view text);
/// The fewest digits that read back to the same number.
std::string write_number(double number);

}  // namespace ducat::format
