// Units in a row whose logarithm is a straight line, so that their sum has a closed form.
#pragma once

#include "model/pricing/walk.hpp"

namespace ducat::model {

/// The sum of the ramps that are straight over a whole line.
struct LogLine {
  double log = 0;  ///< at the first unit
  double slope = 0;

  /// False, and nothing is added, if the ramp meets or leaves a bound by the unit `last`, counted from 0.
  bool add(const Ramp& ramp, double last) {
    const double end = ramp.start + last * ramp.step;
    const double least = math::at_most(ramp.start, end);
    const double most = math::at_least(ramp.start, end);
    if (least >= ramp.low && most <= ramp.high) [[likely]] {
      log += ramp.start;
      slope += ramp.step;
      return true;
    }
    if (!(most <= ramp.low || least >= ramp.high)) return false;
    log += most <= ramp.low ? ramp.low : ramp.high;
    return true;
  }
};

/// What stays the same along a line. A unit's "part" is its base price times its multipliers.
struct LineBounds {
  double base;
  double add;
  double modifier;
  double lowest;  ///< that the item's bounds and par allow
  double highest;

  LineBounds(const PriceClamp& clamp, double added)
      : base(clamp.base),
        add(added),
        modifier(clamp.modifier),
        lowest(clamp.limited(math::at_most(clamp.low, clamp.high) * modifier)),
        highest(clamp.limited(clamp.high * modifier)) {}

  double part(double log) const { return math::times_exp(base, log); }
  double price(double of_part) const { return math::clamp((of_part + add) * modifier, lowest, highest); }
  /// Whether neither price is held by a bound or par.
  bool frees(double one, double other) const {
    return math::at_most(one, other) > lowest && math::at_least(one, other) < highest;
  }
  PricedRun series(double units, double slope, double first_part, double last_part) const {
    const Run run{units, add * modifier, math::at_least(first_part, last_part) * modifier, slope};
    return {run, run.sum(math::at_most(first_part, last_part) * modifier), price(first_part),
            price(last_part)};
  }
};

}  // namespace ducat::model
