// The best base prices that a player can find for each item, in the markets or at any vendor.
#pragma once

#include <algorithm>
#include <map>
#include <span>

#include "model/base/hash.hpp"
#include "model/guard/terms.hpp"
#include "model/pricing/unit_price.hpp"
#include "model/state/names.hpp"

namespace ducat::model {

/// Listings with a `cost` are left out on the buy side, since the guard does not see them.
class PriceRanges {
 public:
  using Best = std::array<std::optional<double>, 2>;  ///< by side

  /// It adds the listings' currencies to the names, which must have the items.
  PriceRanges(const Config& config, std::span<const ItemId> items, Names& names) : config_(config) {
    if (config.vendors.empty()) return;
    own_.resize(names[Kind::item].last() + 1);
    std::vector<const ItemDef*> defs(own_.size());
    for (std::size_t i = 0; i < items.size(); ++i) defs[items[i]] = &config.items[i];
    for (const VendorDef& vendor : config.vendors) {
      for (const ListingDef& listing : vendor.listings) {
        const ItemId item = names[Kind::item].find(listing.item);
        const std::string& currency = listing.terms().currency;
        if (!currency.empty()) names[Kind::currency].intern(currency);
        Best& best = currency.empty() ? own_[item] : others_[item][currency];
        if (listing.terms().cost.empty()) improve(best, Side::buy, listing.base(Side::buy));
        improve(best, Side::sell, listing.base(Side::sell));
      }
    }
  }

  /// Among the listings in the item's own currency.
  Best listed(ItemId item) const { return item < own_.size() ? own_[item] : Best{}; }

  GuardTerms guard_terms(ItemId item, const ItemDef& def) const {
    const auto has = [&](Side side) {
      const auto lists = [side](const auto& other) { return other.second[index_of(side)].has_value(); };
      return best(item, def)[index_of(side)] ||
             (others_.contains(item) && std::ranges::any_of(others_.at(item), lists));
    };
    return has(Side::buy) && has(Side::sell) ? GuardTerms::of(def, config_.settings) : GuardTerms{};
  }

  /// Lots last while this is the same. So a new vendor with ordinary prices leaves them alone.
  std::uint64_t hash(ItemId item, const ItemDef& def) const {
    const auto of = [](const Best& prices, std::string_view currency) {
      return Hash::of(prices[0].value_or(-1), prices[1].value_or(-1), currency);
    };
    Hash sum;
    sum.add(of({def.price, def.sell_price}, def.currency), of(best(item, def), def.currency));
    if (const auto others = others_.find(item); others != others_.end()) {
      for (const auto& [currency, prices] : others->second) sum.add(of(prices, currency));
    }
    return sum.value();
  }

 private:
  static void improve(Best& best, Side side, std::optional<double> price) {
    std::optional<double>& known = best[index_of(side)];
    if (price) known = better_for(side, *price, known.value_or(*price));
  }
  Best best(ItemId item, const ItemDef& def) const {
    Best found = listed(item);
    improve(found, Side::buy, def.price);
    improve(found, Side::sell, def.sell_price);
    return found;
  }

  const Config& config_;
  std::vector<Best> own_;
  std::map<ItemId, std::map<std::string_view, Best>> others_;
};

}  // namespace ducat::model
