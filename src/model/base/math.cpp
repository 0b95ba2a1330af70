#include "model/base/math.hpp"

#include "model/base/basics.hpp"
#include "model/base/wide.hpp"

namespace ducat::model::math {
namespace {

// Whole numbers, so that every compiler builds the same table.
constexpr std::array<double, exp_table_size> make_exp_table() {
  constexpr int point = 63;
  constexpr std::uint64_t fixed_ln2 = 0x58b90bfbe8e7bcd6;
  std::array<double, exp_table_size> table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    const UnsignedWide x = UnsignedWide{fixed_ln2} * i >> exp_table_bits;
    UnsignedWide sum = 0;
    UnsignedWide ref = UnsignedWide{1} << point;
    for (unsigned order = 1; ref != 0; ++order) {
      sum += ref;
      ref = (ref * x >> point) / order;
    }
    table[i] = static_cast<double>(static_cast<std::uint64_t>(sum)) * 0x1p-63;
  }
  return table;
}

/// Of a finite number above 0.
constexpr double positive_log(double x) {
  // x is mantissa × 2^exponent, with the mantissa within a factor of √2 of 1.
  const bool subnormal = x < std::numeric_limits<double>::min();
  const auto bits = std::bit_cast<std::int64_t>(subnormal ? x * 0x1p64 : x);
  const std::int64_t shift = (bits - std::bit_cast<std::int64_t>(0.7071067811865476)) >> 52;
  const auto mantissa = std::bit_cast<double>(bits - shift * (std::int64_t{1} << 52));
  const auto exponent = static_cast<double>(shift - (subnormal ? 64 : 0));
  // log(m) = 2 atanh(s), and 2s = f - s f keeps the leading term exact.
  const double f = mantissa - 1;
  const double s = f / (2 + f);
  const double z = s * s;
  const double z2 = z * z;
  const double z4 = z2 * z2;
  const double low = (2.0 / 3 + z * (2.0 / 5)) + z2 * (2.0 / 7 + z * (2.0 / 9));
  const double middle = (2.0 / 11 + z * (2.0 / 13)) + z2 * (2.0 / 15 + z * (2.0 / 17));
  const double series = z * (low + z4 * (middle + z4 * (2.0 / 19 + z * (2.0 / 21))));
  return exponent * ln2_high + (f - (s * (f - series) - exponent * ln2_low));
}

struct Nearest {
  double inverse;
  double log;
};
constexpr int log_table_bits = 7;
constexpr auto log_table = [] {
  std::array<Nearest, 1 << log_table_bits> table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    const double inverse = 1 / (1 + static_cast<double>(i) / table.size());
    table[i] = {inverse, 0 - positive_log(inverse)};
  }
  return table;
}();

}  // namespace

constinit const std::array<double, exp_table_size> exp_table = make_exp_table();

[[gnu::noinline]] double expm1(double x) {
  if (x < -0.25 || x > 0.25) return exp(x) - 1;
  const double x2 = x * x;
  const double x4 = x2 * x2;
  const double low = (1.0 / 2 + x * (1.0 / 6)) + x2 * (1.0 / 24 + x * (1.0 / 120));
  const double middle = (1.0 / 720 + x * (1.0 / 5040)) + x2 * (1.0 / 40320 + x * (1.0 / 362880));
  const double high = (1.0 / 3628800 + x * (1.0 / 39916800)) + x2 * (1.0 / 479001600);
  return x + x2 * (low + x4 * (middle + x4 * high));
}

double log(double x) {
  if (!(x > 0)) return -infinity;
  return x < infinity ? positive_log(x) : x;
}

double quick_log(double x) {
  if (!(x >= std::numeric_limits<double>::min() && x < 1e308)) [[unlikely]]
    return log(x);
  // x is 2^exponent × the table's nearest number × (1 + rest).
  const auto bits = std::bit_cast<std::int64_t>(x);
  const std::int64_t rounded =
      bits + (std::int64_t{1} << (51 - log_table_bits)) - std::bit_cast<std::int64_t>(1.0);
  const std::int64_t exponent = rounded >> 52;
  const Nearest& nearest =
      log_table[static_cast<std::size_t>(rounded >> (52 - log_table_bits)) % log_table.size()];
  const double rest = std::bit_cast<double>(bits - exponent * (std::int64_t{1} << 52)) * nearest.inverse - 1;
  const double square = rest * rest;
  return ((static_cast<double>(exponent) * ln2 + nearest.log) + rest +
          square * (-1.0 / 2 + rest * (1.0 / 3))) +
         square * square * ((-1.0 / 4 + rest * (1.0 / 5)) + square * (-1.0 / 6));
}

}  // namespace ducat::model::math
