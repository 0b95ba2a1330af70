// Why no sequence of trades can gain by selling an item.
#pragma once

#include <map>
#include <set>

#include "lab/audit/catalog.hpp"
#include "model/rules/description.hpp"

namespace ducat::lab::audit {

/// A market, or none for trades in any mix of markets.
using Where = std::optional<std::size_t>;

/// Limits on a unit's price, for anyone at any time.
struct Spread {
  double least_charged = model::infinity;
  double most_paid = 0;

  bool closed() const { return most_paid <= least_charged * (1 + 1e-13); }
};

class Proofs {
 public:
  /// The catalog must outlive this.
  explicit Proofs(const Catalog& catalog);

  Spread spread(std::size_t item, Where where) const;
  /// Whether it can never be sold for more than it costs to buy.
  bool resale_is_safe(std::size_t item, Where where) const { return spread(item, where).closed(); }
  /// Whether it can never be sold for more than it costs to buy or to craft. A market must be a distinct one.
  bool is_safe(std::size_t item, Where where) const;
  /// None unless the item is safe in each market.
  std::optional<std::string> reason(std::size_t item) const;
  /// Whether recipes can make it from something that is bought in another currency.
  bool crosses_currencies(std::size_t item) const { return crossing_.contains(item); }

 private:
  /// By name: a worth, in the item's currency, that no purchase undercuts and no recipe raises by more than
  /// its cost.
  using Floors = std::map<std::string, double>;

  double extreme_price(std::size_t item, std::size_t market, Side side) const;
  bool is_foreign(const std::string& name, const std::string& currency) const;
  void find_crossings(const std::string& currency);
  Floors floors_in(const std::string& currency, Where where) const;
  Floors crafting_floors(Where where) const;
  Spread spread_with_crafting(std::size_t item, Where where) const;

  const Catalog& catalog_;
  std::vector<model::RuleRange> range_of_rule_;
  std::set<std::string> currencies_;  ///< of what recipes yield
  std::set<std::size_t> crossing_;
  std::map<Where, Floors> floors_;
};

/// Outputs less inputs, without the names that cancel.
model::Yield net_yield(const model::RecipeDef& recipe);

}  // namespace ducat::lab::audit
