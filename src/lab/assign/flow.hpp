// A weight table as a network, for Boost.Graph's minimum-cost flow.
#pragma once

#include <limits>

#include "lab/assign/assign.hpp"
#include "model/base/wide.hpp"

namespace ducat::lab::assign {

/// Weights as whole numbers. With real ones, rounding makes a reduced cost slightly negative, and Dijkstra's
/// search then throws or settles on a worse answer.
using Points = model::Wide;

/// A table's weights times a power of two: exact for all that are at least 2^-48 of the largest.
class ScaledWeights {
 public:
  static constexpr int bits = 101;
  /// No weight is more. Sums over all slots still have room.
  static constexpr Points ceiling = Points{1} << bits;

  explicit ScaledWeights(const WeightTable& table);

  Points at(std::size_t option, std::size_t slot) const { return points_[option][slot]; }
  Points total(const Choices& choices) const;
  double to_weight(Points points) const;

 private:
  int shift_ = 0;
  std::vector<std::vector<Points>> points_;
};

constexpr std::size_t unfilled = std::numeric_limits<std::size_t>::max();

/// Fills as many slots as can be, for the greatest weight, with no option used more than `most` times, and
/// with room kept for each to be used `least` times. So if all slots are filled, both bounds are met.
Choices fill_slots(const WeightTable& table, std::size_t least, std::size_t most);

/// How often each option is chosen.
std::vector<std::size_t> count_uses(const WeightTable& table, const Choices& choices);

}  // namespace ducat::lab::assign
