// The least that anything can cost by the ways that the guard cannot see: a recipe, a listing with a `cost`,
// or a buy in another currency. No loop of those gains while no shop pays more than that.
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

/// By currency, since the guard works within each.
using Spreads = std::map<std::string, Spread>;

/// The best that a player could ever get on one side at an outlet, for one unit.
using BestPrice = std::function<double(const Outlet&, Side)>;

/// Listings with a `cost` charge nothing here: they are recipes.
Spreads spreads_of(const Catalog& catalog, std::size_t item, Where where, const BestPrice& best_price);

/// What a coin of each currency is taken to be worth. A loop that loses in no currency gains at any rates, so
/// a proof may choose them.
using Rates = std::map<std::string, double>;

class Floors {
 public:
  /// An item, and a currency that it is sold for.
  using Sale = std::pair<std::size_t, std::string>;

  Floors(const Catalog& catalog, Where where, const BestPrice& best_price);

  /// In the sale's currency. Infinite if it cannot be made from what shops sell.
  double of(const Sale& sale) const;
  /// Whether it has a floor in any currency.
  bool has(std::size_t item) const {
    const auto next = floors_.lower_bound({item, ""});
    return next != floors_.end() && next->first.first == item;
  }
  /// Whether the cheapest way to make it takes another currency.
  bool crosses_currencies(const Sale& sale) const { return crossing_.contains(sale); }
  /// Of the currencies that recipes touch.
  const Rates& rates() const { return rates_; }

 private:
  Rates rates_;
  std::map<Sale, double> floors_;
  std::set<Sale> crossing_;
};

/// Outputs less inputs, without the names that cancel.
model::Yield net_yield(const model::RecipeDef& recipe);
/// One bundle as a recipe, without its price.
model::RecipeDef as_recipe(const Outlet& bought);

}  // namespace ducat::lab::audit
