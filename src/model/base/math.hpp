// exp and log from plain IEEE arithmetic. The C library's differ in the last bit between CPUs, and prices
// must not.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace ducat::model::math {

constexpr double ln2 = 0.6931471805599453094;
// The high part has enough zero bits that its product with any exponent here is exact.
constexpr double ln2_high = 0x1.62e42fee00000p-1;
constexpr double ln2_low = 0x1.a39ef35793c76p-33;

constexpr int exp_table_bits = 8;
constexpr int exp_table_size = 1 << exp_table_bits;
/// 2^(i / exp_table_size)
extern const std::array<double, exp_table_size> exp_table;

/// Adding this leaves the nearest whole number in the low bits.
constexpr double exp_shifter = 0x1.8p52;

/// 2^(n / exp_table_size), given n + exp_shifter.
inline double power_of_steps(double shifted) {
  const auto bits = std::bit_cast<std::uint64_t>(shifted);
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(exp_table[bits % exp_table_size]) +
                               (bits >> exp_table_bits << 52));
}

/// Within about one unit in the last place. It is 0 below -708 and stops growing at 709, so it is always
/// finite.
inline double exp(double x) {
  if (!(std::fabs(x) < 708)) [[unlikely]] {
    if (!(x > 0)) return 0;
    x = x < 709 ? x : 709;
  }
  const double shifted = x * (exp_table_size / ln2) + exp_shifter;
  const double steps = shifted - exp_shifter;
  const double rest = (x - steps * (ln2_high / exp_table_size)) - steps * (ln2_low / exp_table_size);
  const double scale = power_of_steps(shifted);
  const double square = rest * rest;
  return scale + scale * (rest + square * (0.5 + rest * (1.0 / 6)) +
                          square * square * (1.0 / 24 + rest * (1.0 / 120)));
}

/// factor × exp(x), for prices. It is much quicker than `exp`, and errs as a change in the last place of x
/// would.
inline double times_exp(double factor, double x) {
  if (!(std::fabs(x) < 708)) [[unlikely]]
    return factor * exp(x);
  constexpr double unit = ln2 / exp_table_size;
  const double steps = x * (exp_table_size / ln2);
  const double shifted = steps + exp_shifter;
  const double rest = steps - (shifted - exp_shifter);
  constexpr double unit2 = unit * unit;
  return factor * power_of_steps(shifted) *
         (1 + rest * unit +
          rest * rest * (unit2 / 2 + rest * (unit2 * unit / 6 + rest * (unit2 * unit2 / 24))));
}

/// exp(x) - 1, precise near 0.
double expm1(double x);

/// The same, quicker for what one unit does to a logarithm.
inline double expm1_of_small(double x) {
  const double square = x * x;
  if (square > 0x1p-14) return expm1(x);
  return x +
         square * ((1.0 / 2 + x * (1.0 / 6)) + square * (1.0 / 24 + x * (1.0 / 120) + square * (1.0 / 720)));
}

/// Minus infinity for 0 or less.
double log(double x);

/// The same without a division, for signals. Its error is as small, but near 1 it is not small beside the
/// result.
double quick_log(double x);

/// 2^-halvings
inline double halved(double halvings) { return exp(-ln2 * halvings); }

/// Unlike std::clamp, these are defined for any input, which a reader that is about to retry may have.
constexpr double at_least(double value, double low) { return value > low ? value : low; }
constexpr double at_most(double value, double high) { return value < high ? value : high; }
constexpr double clamp(double value, double low, double high) { return at_most(at_least(value, low), high); }

}  // namespace ducat::model::math
