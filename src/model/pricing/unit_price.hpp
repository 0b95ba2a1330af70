// From what the rules say to one unit's price.
#pragma once

#include "model/base/basics.hpp"
#include "model/base/math.hpp"

namespace ducat::model {

/// What rules do to a price. Multipliers are kept as logarithms, so that they add.
struct Effect {
  double log = 0;
  double add = 0;

  Effect& operator+=(Effect other) {
    log += other.log;
    add += other.add;
    return *this;
  }
};

/// A limit on a price that never binds.
constexpr double no_limit(Side side) { return side == Side::buy ? 0 : infinity; }

/// Of two prices, for the player who trades on that side.
inline double worse_for(Side side, double one, double other) {
  return side == Side::buy ? math::at_least(one, other) : math::at_most(one, other);
}
inline double better_for(Side side, double one, double other) {
  return worse_for(opposite(side), one, other);
}

/// The steps from the rules' effect to the price before quality.
struct PriceClamp {
  Side side;
  double base;
  double low;
  double high;
  double modifier;
  double limit;  ///< par: the least that a buyer pays, or the most that a seller gets

  double after_rules(Effect effect) const { return math::times_exp(base, effect.log) + effect.add; }
  double within_bounds(double raw) const { return math::clamp(raw, low, high); }
  double limited(double price) const { return worse_for(side, price, limit); }
  double price(double raw) const { return limited(within_bounds(raw) * modifier); }
  Money least_total() const { return side == Side::buy && base > 0 && modifier > 0 ? 1 : 0; }
};

}  // namespace ducat::model
