// The sum of a line's units, each priced as if those before it had been traded.
#pragma once

#include <array>
#include <vector>

#include "model/pricing/runs.hpp"
#include "model/pricing/unit_price.hpp"

namespace ducat::model {

/// A logarithm that moves by `step` a unit until it meets a bound.
struct Ramp {
  double start;
  double step;
  double low;
  double high;
};

/// An effect that is no straight line of a counter's level.
class LevelCurve {
 public:
  /// The level may lie past where the counter stops.
  virtual Effect effect_of_level(double level) const = 0;

 protected:
  ~LevelCurve() = default;
};

/// How the rules' effect changes along a line. It is a copy, so a long walk never sees a torn value.
struct LinePath {
  /// It makes the line be walked unit by unit.
  struct CurvedCounter {
    const LevelCurve* curve;
    double level;
    double step;
  };

  static constexpr std::size_t capacity = limits::counters_per_item + 1;  // and a listing's stock

  Effect steady;  ///< of the rules that no trade moves
  std::size_t ramp_count;
  std::size_t curved_count;
  std::array<Ramp, capacity> ramps;
  std::array<CurvedCounter, capacity> curved;

  /// Whether a later unit can be better for the player than the first.
  bool may_improve(Side side) const {
    for (std::size_t i = 0; i < ramp_count; ++i) {
      if (side == Side::buy ? ramps[i].step < 0 : ramps[i].step > 0) return true;
    }
    return curved_count > 0;
  }
};

struct Walk {
  double sum = 0;
  double lowest = infinity;  ///< of the unit prices
  double highest = 0;

  /// For the player.
  double best(Side side) const { return side == Side::buy ? lowest : highest; }
};

/// Adds up a line, and lists its runs if asked. Those of one equal price are listed as one.
struct Summing {
  std::vector<Run>* runs;
  Walk line;

  bool operator()(const PricedRun& priced) {
    line.sum += priced.sum;
    line.lowest = math::at_most(line.lowest, math::at_most(priced.first, priced.last));
    line.highest = math::at_least(line.highest, math::at_least(priced.first, priced.last));
    if (runs != nullptr) list(priced.run);
    return true;
  }
  void list(const Run& run) const;
};

class RunVisitor {
 public:
  virtual void visit(const PricedRun& priced) = 0;

 protected:
  ~RunVisitor() = default;
};

void visit_runs(const PriceClamp& clamp, const LinePath& path, std::int64_t quantity, RunVisitor& visitor);

/// Also lists the line's runs, if asked.
[[gnu::noinline]] Walk walk(const PriceClamp& clamp, const LinePath& path, std::int64_t quantity,
                            std::vector<Run>* runs = nullptr);

/// A flat line charges `first_price` for every unit, as long as walking is not much worse for the player.
struct FlatPrice {
  Side side;
  double first_price;
  double slippage;

  bool slips(double quantity, double walked_sum) const {
    const double flat = first_price * quantity;
    return (side == Side::buy ? walked_sum - flat : flat - walked_sum) > flat * (slippage + 1e-9);
  }
};
/// The most units, up to `quantity`, that a flat line may have.
[[gnu::noinline]] std::int64_t most_flat(const PriceClamp& clamp, const LinePath& path, FlatPrice flat,
                                         std::int64_t quantity);

}  // namespace ducat::model
