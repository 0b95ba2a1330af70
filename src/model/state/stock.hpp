// What a vendor has of one listing. Restocking is worked out when it is read, so it costs a tick nothing.
#pragma once

#include <algorithm>

#include "model/spec/config.hpp"
#include "model/state/market_tables.hpp"

namespace ducat::model {

/// All zeros is a full one.
struct Stock {
  std::int64_t missing = 0;  ///< of the listing's `stock`
  Time since = 0;            ///< the latest restock, or the sale that took it below full
  std::int64_t resold = 0;   ///< what players have brought, which comes on top
  Time resold_until = 0;

  bool is_untouched() const { return missing == 0 && resold == 0; }
  std::int64_t units(const ListingTerms& terms) const { return terms.stock.value_or(0) - missing + resold; }

  /// The other methods need a stock that this has brought up to date.
  Stock at(const ListingTerms& terms, Time now) const {
    Stock later = resold > 0 && now < resold_until ? Stock{0, 0, resold, resold_until} : Stock{};
    const std::int64_t lacks = std::min(missing, terms.stock.value_or(0));
    const Span every = terms.restock_every.value_or(0);
    const std::int64_t rounds = every > 0 && now > since ? (now - since) / every : 0;
    if (lacks <= 0 || rounds > (lacks - 1) / terms.restock) return later;
    later.missing = lacks - rounds * terms.restock;
    later.since = since + rounds * every;
    return later;
  }
  /// Of its own stock. A timer that is running runs on.
  void set(const ListingTerms& terms, std::int64_t own, Time now) {
    if (missing == 0) since = now;
    missing = terms.stock.value_or(0) - std::clamp<std::int64_t>(own, 0, terms.stock.value_or(0));
  }
  /// What players brought goes first.
  void take(const ListingTerms& terms, std::int64_t count, Time now) {
    set(terms, std::min(units(terms) - count, units(terms) - resold), now);
    resold -= std::min(resold, count);
  }
  void bring(std::int64_t count, Time until) {
    resold += count;
    resold_until = until;
  }
};

class SharedStock {
 public:
  Stock get() const { return {missing_.get(), since_.get(), resold_.get(), resold_until_.get()}; }
  void set(const Stock& stock) {
    missing_.set(stock.missing);
    since_.set(stock.since);
    resold_.set(stock.resold);
    resold_until_.set(stock.resold_until);
  }

 private:
  Shared<std::int64_t> missing_;
  Shared<Time> since_;
  Shared<std::int64_t> resold_;
  Shared<Time> resold_until_;
};

/// A table for each vendor, in place of each market. Its ids are items, tagged with their listing's number.
using Stocks = MarketTables<SharedStock>;

}  // namespace ducat::model
