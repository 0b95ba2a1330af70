// A line's unit prices as a few geometric series, and how their sum becomes money.
#pragma once

#include <cmath>

#include "model/base/basics.hpp"
#include "model/base/math.hpp"
#include "system/cpu/cpu.hpp"

namespace ducat::model {

/// Units in a row whose prices are `constant` plus a part that is multiplied by exp(`log_ratio`) each time.
struct Run {
  double count = 0;
  double constant = 0;
  double peak = 0;  ///< that part at the dearer end, from where sums neither overflow nor lose digits
  double log_ratio = 0;

  /// The varying part of a unit, counted from 0.
  double part_at(double unit) const {
    const double drop = -std::abs(log_ratio) * (log_ratio > 0 ? count - 1 - unit : unit);
    if (peak == 0 || drop == 0) return peak;
    // A run can span more than one double's range, and then the ratio alone would be 0.
    return drop > -700 ? peak * math::exp(drop) : math::exp(math::log(peak) + drop);
  }
  double sum_of_first(double units) const {
    if (peak == 0) return constant * units;
    const double fall = -std::abs(log_ratio);
    const double top = log_ratio > 0 ? part_at(units - 1) : peak;
    return math::at_least(constant * units + top * (math::expm1(fall * units) / math::expm1(fall)), 0);
  }
  /// Of all of it. `trough` is the varying part at the cheaper end.
  double sum(double trough) const {
    const double fall = -std::abs(log_ratio);
    const double per_step = math::expm1_of_small(fall);
    // The difference of the ends saves an expm1, but loses digits where they are close.
    const double varying = fall * count < -0.05 ? trough + (trough - peak) / per_step
                                                : peak * (math::expm1_of_small(fall * count) / per_step);
    return math::at_least(constant * count + varying, 0);
  }
};

/// The last whole number from 0 before `holds` begins to, which it does by `end`.
template <class Holds>
double last_before(double end, const Holds& holds) {
  double last = 0;
  while (end - last > 1) {
    const double middle = std::floor((last + end) / 2);
    (holds(middle) ? end : last) = middle;
  }
  return last;
}

/// A run with what walking it has already worked out.
struct PricedRun {
  Run run;
  double sum;
  double first;  ///< unit prices
  double last;

  static PricedRun level(double count, double price) { return {{count, price}, count * price, price, price}; }

  double price_at(double unit) const {
    if (unit == 0 || unit == run.count - 1) return unit == 0 ? first : last;
    return math::clamp(run.constant + run.part_at(unit), math::at_most(first, last),
                       math::at_least(first, last));
  }
  /// How many units, from that one on, have prices of the same kind as it.
  template <class KindOf>
  double alike_from(double unit, const KindOf& kind_of) const {
    const auto kind = kind_of(price_at(unit));
    if (kind_of(last) == kind) return run.count - unit;
    return 1 + last_before(run.count - 1 - unit,
                           [&](double more) { return kind_of(price_at(unit + more)) != kind; });
  }
  PricedRun slice(double unit, double count) const {
    if (count == run.count) return *this;
    const Run part{count, run.constant, run.part_at(run.log_ratio > 0 ? unit + count - 1 : unit),
                   run.log_ratio};
    return {part, part.sum_of_first(count), price_at(unit), price_at(unit + count - 1)};
  }
};

/// More than any `max_total`, and small enough to add to itself.
constexpr Money too_much = Money{4'000'000'000} * 1'000'000'000;

constexpr bool valid_quality(double quality) { return quality > 0 && quality < infinity; }

constexpr bool valid_base_price(double price) {
  return price > 0 && price <= static_cast<double>(limits::total);
}

constexpr double usual_amount = 1e10;
/// `round_against_player` between 0 and `usual_amount`.
inline Money round_usual_amount(Side side, double amount) {
  return side == Side::sell ? static_cast<Money>(amount * (1 + 1e-12))
                            : static_cast<Money>(amount * (1 - 1e-12)) + 1;
}

/// Rounds against the player. A value that is a whole number but for the error of arithmetic is that number.
inline Money round_against_player(Side side, double amount) {
  // The allowance is one part in 10^12, up to a hundredth of a coin.
  if (amount > 0 && amount < usual_amount) [[likely]]
    return round_usual_amount(side, amount);
  if (amount <= 0) return 0;
  amount = math::at_most(amount, static_cast<double>(too_much));
  const auto whole = static_cast<Money>(amount);
  const double part = amount - static_cast<double>(whole);
  return whole + ((side == Side::sell ? part >= 0.99 : part > 0.01) ? 1 : 0);
}

/// How the real sum of a line's units becomes its total.
struct Billing {
  Side side = Side::buy;
  bool flat = false;
  Money least = 0;  ///< 0 or 1: of a line, or of each bundle of a flat one
  double quality = 1;
  std::int64_t bundle = 1;

  /// Of a flat line, `sum` is one unit's price, and the quantity is of whole bundles.
  Money total(double sum, std::int64_t quantity) const {
    const Money rounded =
        round_against_player(side, sum * quality * (flat ? static_cast<double>(bundle) : 1));
    const Money each = system::usually(rounded > 0) ? rounded : least;
    return flat ? system::product_at_most(each, quantity / bundle, too_much) : each;
  }
};

}  // namespace ducat::model
