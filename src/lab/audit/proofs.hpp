// Why no sequence of trades can gain by selling an item.
#pragma once

#include "lab/audit/floors.hpp"
#include "model/rules/description.hpp"

namespace ducat::lab::audit {

class Proofs {
 public:
  /// The catalog must outlive this.
  explicit Proofs(const Catalog& catalog);

  /// These leave the guard's lots out.
  double best_price(const Outlet& outlet, Side side, bool haggling = true) const;
  Spreads spreads(std::size_t item, Where where, bool haggling = true) const;
  /// Whether in each currency no shop can pay more than any charges.
  bool is_closed(std::size_t item, Where where, bool haggling = true) const;
  /// Whether it can never be sold for more than it was bought for.
  bool resale_is_safe(std::size_t item, Where where) const;
  /// A market must be a distinct one, here and below.
  const Floors& floors(Where where) const { return floors_.at(where); }
  /// The currencies in which it might be sold for more than its floor.
  std::vector<std::string> open_currencies(std::size_t item, Where where) const;
  bool crafting_is_safe(std::size_t item, Where where) const { return open_currencies(item, where).empty(); }
  bool is_safe(std::size_t item, Where where) const {
    return resale_is_safe(item, where) && crafting_is_safe(item, where);
  }
  /// Each distinct market, and then all together if no haul of the item is meant to pay.
  std::vector<Where> places_guarded(std::size_t item) const;
  /// None unless the item is safe in each market.
  std::optional<std::string> reason(std::size_t item) const;

 private:
  const Catalog& catalog_;
  std::vector<model::RuleRange> range_of_rule_;
  std::map<Where, Floors> floors_;
};

}  // namespace ducat::lab::audit
