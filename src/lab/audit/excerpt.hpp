// The small part of an economy that one deal can touch. Its engine is cheap to copy, and gives the same
// prices.
#pragma once

#include <tuple>

#include "lab/audit/deals.hpp"

namespace ducat::lab::audit {

/// Its indexes are into its own config. Its pointers are into the whole one, whose names it shares.
struct Excerpt {
  model::Config config;
  Deal deal;
  std::vector<Parcel> pumps;  ///< other trades that move the deal's counters
};

class Excerpts {
 public:
  /// The catalog must outlive this. `start` is the economy's.
  Excerpts(const Catalog& catalog, model::Time start);

  Excerpt of(const Deal& deal);

 private:
  /// A few of the items that share the rule's counter with `item`: those that should move it most cheaply.
  const std::array<Indexes, 3>& ranked_pumps(std::size_t rule, std::size_t item, std::size_t market);
  std::vector<Parcel> pumps_for(const Deal& deal);
  std::optional<std::size_t> neighbour_of(const Parcel& parcel) const;
  void add_vendors(const Deal& deal, model::Config& config) const;
  void add_rules(const Indexes& items, const Indexes& markets, model::Config& config) const;
  void add_markets(const Indexes& items, const Indexes& markets, model::Config& config) const;

  const Catalog& catalog_;
  model::Time start_;
  std::vector<std::vector<double>> travel_;
  std::map<std::string, Indexes> families_;
  Indexes every_item_;
  Indexes measured_items_;                  ///< whose prices between players rules follow
  std::optional<std::size_t> basket_item_;  ///< the one of those that stands for the index
  /// By rule, market, family and currency.
  std::map<std::tuple<std::size_t, std::size_t, std::string, std::string>, std::array<Indexes, 3>> ranked_;
};

}  // namespace ducat::lab::audit
