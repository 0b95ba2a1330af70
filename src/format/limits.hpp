// How much input is read. The limits on what it may describe are the model's.
#pragma once

#include <cstddef>

namespace ducat::format::input_limits {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

constexpr std::size_t toml_bytes = 32 * mebibyte;
constexpr std::size_t toml_values = 2'000'000;
constexpr std::size_t toml_dotted_keys = 250'000;
constexpr std::size_t csv_bytes = 256 * mebibyte;
constexpr std::size_t csv_columns = 20'000;
constexpr std::size_t csv_title_lines = 100;
constexpr std::size_t line_bytes = 16 * mebibyte;
constexpr std::size_t json_values = 65'536;
constexpr std::size_t nesting = 16;
constexpr std::size_t places = 16'384;
constexpr std::size_t diagnostics = 200;  // for one file; the rest are counted

}  // namespace ducat::format::input_limits
