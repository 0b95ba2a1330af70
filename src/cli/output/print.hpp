// Text for people. Everything goes through model::printable, so names cannot steer a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/base/basics.hpp"
#include "model/base/text.hpp"

namespace ducat::cli {

/// Bytes that are already safe, such as JSON or CSV, to standard output. Fails if they cannot be written.
void write_out(std::string_view bytes);
void flush_out();
bool output_is_terminal();
void write_error(std::string_view bytes);

/// One line on standard output.
template <class... Parts>
void print_line(const Parts&... parts) {
  write_out(model::printable(model::text(parts...)) + '\n');
}

/// Text with line breaks of its own.
void print_lines(const std::string& text);

/// One line on standard error.
template <class... Parts>
void print_note(const Parts&... parts) {
  write_error(model::printable(model::text(parts...)) + '\n');
}

/// As "1,234,567".
std::string grouped(std::int64_t number);
/// Grouped, with at most `decimals` places and no trailing zeros. Very large and small ones get an exponent.
std::string decimal(double number, int decimals = 2);
/// The same with exactly two places, so that a column's points line up.
std::string fixed_decimal(double number);
/// A ratio less one, as "+12.5%".
std::string percent_change(double ratio);
/// As "1 event" or "2 events".
std::string counted(std::int64_t number, std::string_view noun);
/// As "2026-01-05 18:00:00", in UTC, for people.
std::string shown_time(model::Time time);

}  // namespace ducat::cli
