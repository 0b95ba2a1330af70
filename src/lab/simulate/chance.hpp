// Random numbers that are the same on every machine, which the standard distributions are not.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "model/base/hash.hpp"
#include "model/base/math.hpp"

namespace ducat::lab::simulate {

/// Each decision has a stream of its own, named by whom and when it concerns. So two economies meet the same
/// players with the same luck, and differ only by their prices.
class Chance {
 public:
  template <class... Parts>
  explicit Chance(std::uint64_t seed, const Parts&... parts) : state_(model::Hash::of(seed, parts...)) {}

  static constexpr std::uint64_t min() { return 0; }
  static constexpr std::uint64_t max() { return std::numeric_limits<std::uint64_t>::max(); }
  std::uint64_t operator()() { return model::scramble(state_ += 0x9e3779b97f4a7c15); }

  /// From 0 up to 1.
  double fraction() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }
  /// Within `variation` of 1.
  double around_one(double variation) { return 1 + variation * (2 * fraction() - 1); }
  /// A whole number with that average: 2.25 is 3 one time in four, and else 2.
  std::int64_t rounded(double average) { return round_by(average, fraction()); }
  /// How many independent events happen, if `average` do on average. It stops counting past `most`.
  std::int64_t poisson(double average, std::int64_t most) {
    std::int64_t count = 0;
    while (count <= most && (average += model::math::log(1 - fraction())) > 0) ++count;
    return count;
  }

  static std::int64_t round_by(double average, double fraction) {
    average = model::math::clamp(average, 0, 0x1p53);
    const auto whole = static_cast<std::int64_t>(average);
    return whole + (fraction < average - static_cast<double>(whole) ? 1 : 0);
  }
  static std::size_t index_by(std::size_t size, double fraction) {
    return static_cast<std::size_t>(fraction * static_cast<double>(size));
  }

 private:
  std::uint64_t state_;
};

}  // namespace ducat::lab::simulate
