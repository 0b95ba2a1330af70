#include "cli/output/print.hpp"

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <sstream>

#include "cli/base/failure.hpp"
#include "format/time_text.hpp"
#include "system/console.hpp"

namespace ducat::cli {
namespace {

[[noreturn]] void fail_to_print() { fail(Code::io_error, "cannot write the output: ", std::strerror(errno)); }

std::string with_commas(std::string digits) {
  const std::size_t first = digits.front() == '-' ? 1 : 0;
  for (std::size_t at = std::min(digits.find('.'), digits.size()); at > first + 3; at -= 3) {
    digits.insert(at - 3, 1, ',');
  }
  return digits;
}

std::string real_digits(double number, std::chars_format format, int precision) {
  std::array<char, 64> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), number, format, precision).ptr};
}

}  // namespace

void write_out(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size()) fail_to_print();
}

void flush_out() {
  if (std::fflush(stdout) != 0) fail_to_print();
}

bool output_is_terminal() { return system::is_terminal(stdout); }

void write_error(std::string_view bytes) {
  std::fflush(stdout);  // keeps the two in order where they share a file
  std::fwrite(bytes.data(), 1, bytes.size(), stderr);
}

void print_lines(const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) print_line(line);
}

std::string grouped(std::int64_t number) { return with_commas(std::to_string(number)); }

std::string decimal(double number, int decimals) {
  const double size = std::abs(number);
  if (size == 0) return "0";
  if (!(size < 1e16) || size < 1e-4) return real_digits(number, std::chars_format::general, 3);
  std::string digits = real_digits(number, std::chars_format::fixed, decimals);
  if (decimals > 0) digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  return digits == "-0" ? "0" : with_commas(digits);
}

std::string fixed_decimal(double number) {
  return std::abs(number) < 1e16 ? with_commas(real_digits(number, std::chars_format::fixed, 2))
                                 : decimal(number);
}

std::string percent_change(double ratio) {
  const double percent = std::round((ratio - 1) * 1000) / 10;
  return model::text(percent > 0 ? "+" : "", decimal(percent, 1), '%');
}

std::string counted(std::int64_t number, std::string_view noun) {
  return model::text(grouped(number), ' ', noun, number == 1 ? "" : "s");
}

std::string shown_time(model::Time time) {
  return format::write_instant(time).replace(10, 1, " ").substr(0, 19);
}

}  // namespace ducat::cli
