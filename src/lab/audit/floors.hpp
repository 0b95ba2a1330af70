// The least that crafting anything can cost. No loop of recipes gains while no shop pays more than that.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "lab/audit/catalog.hpp"

namespace ducat::lab::audit {

/// Limits on a unit's price, for anyone at any time.
struct Spread {
  double least_charged = model::infinity;
  double most_paid = 0;

  bool closed() const { return most_paid <= least_charged * (1 + 1e-13); }
};

/// What a coin of each currency is taken to be worth. A loop that loses in no currency gains at any rates, so
/// a proof may choose them.
using Rates = std::map<std::string, double>;

class Floors {
 public:
  Floors(const Catalog& catalog, const std::function<Spread(std::size_t item)>& spread_of);

  /// In the item's currency. Infinite if it cannot be made from what shops sell.
  double of(std::size_t item) const;
  /// Whether the cheapest way to make it takes another currency.
  bool crosses_currencies(std::size_t item) const { return crossing_.contains(item); }
  /// Of the currencies that recipes touch.
  const Rates& rates() const { return rates_; }

 private:
  Rates rates_;
  std::map<std::size_t, double> floors_;
  std::set<std::size_t> crossing_;
};

/// Outputs less inputs, without the names that cancel.
model::Yield net_yield(const model::RecipeDef& recipe);

}  // namespace ducat::lab::audit
