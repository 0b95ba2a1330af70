// An economy file, indexed. Items, markets, rules and recipes are named by their places in the Config.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "lab/audit/audit.hpp"
#include "lab/outlets/outlets.hpp"

namespace ducat::lab::audit {

using Indexes = std::vector<std::size_t>;

/// A market with its vendors, or none for trades in any mix of markets.
using Where = std::optional<std::size_t>;

constexpr std::array<Side, 2> both_sides{Side::buy, Side::sell};

class Catalog {
 public:
  /// The config must outlive this.
  explicit Catalog(const model::Config& config);

  const model::Config& config() const { return config_; }
  const model::ItemDef& item(std::size_t index) const { return config_.items[index]; }
  std::optional<std::size_t> find_item(const std::string& name) const;

  bool covers(std::size_t rule, std::size_t item) const { return covers_[rule][item]; }
  bool applies(std::size_t rule, std::size_t market) const { return applies_[market][rule]; }
  bool stocks(std::size_t market, std::size_t item) const { return stocks_[market][item]; }
  bool trades(std::size_t market, std::size_t item, Side side) const {
    return stocks(market, item) && config_.items[item].base(side);
  }
  /// Those that cover the item and apply there.
  Indexes rules_on(const Outlet& outlet) const;
  const std::string& currency(const Outlet& outlet) const { return outlet.currency(item(outlet.item)); }
  Stand stand(const Outlet& outlet, std::optional<double> price) const;

  const Outlets& all_outlets() const { return all_outlets_; }
  /// Those that a loop could use: one of each set that are alike, and none that asks for a currency which no
  /// shop pays out. Vendors come first.
  std::vector<Outlet> outlets(std::size_t item, Side side, Where where) const;
  /// Those of them that have a `cost`.
  std::vector<Outlet> barters(Where where) const;
  /// Whether some of them are in another currency than its own.
  bool has_foreign_outlet(std::size_t item) const;
  /// Whether a name in a `cost` is a currency that some shop pays out.
  bool is_coin(const std::string& name) const { return coins_.contains(name); }

  /// One of each set of markets that have the same goods and rules.
  const Indexes& distinct_markets() const { return distinct_markets_; }
  /// Of a recipe's `cost`: that of the first output with a price, or else of the first such input.
  const std::string& fee_currency(const model::RecipeDef& recipe) const;
  /// Sets of items that the engine cannot tell apart.
  std::vector<Indexes> alike_items() const;

 private:
  void choose_outlets();
  std::set<std::string> currencies_paid() const;
  std::string likeness(std::size_t index) const;

  const model::Config& config_;
  std::unordered_map<std::string_view, std::size_t> item_named_;
  std::vector<std::vector<bool>> covers_;
  std::vector<std::vector<bool>> applies_;
  std::vector<std::vector<bool>> stocks_;
  std::vector<Indexes> rules_of_item_;
  Indexes distinct_markets_;
  Indexes haul_markets_;  ///< two of each such set, since goods can be carried between those as well
  Outlets all_outlets_;
  std::vector<std::array<std::vector<Outlet>, 2>> at_vendors_;  ///< by item and side; empty without vendors
  std::set<std::string> coins_;
};

/// Whether trades move the rule's multiplier.
bool answers_trades(const model::RuleDef& rule);

/// The modifier that favours the player most if `haggling`, and else the nearest to 1.
double modifier_for(const model::Settings& settings, Side side, bool haggling);

/// The next unit's price, all but unrounded. None if it would be refused.
std::optional<double> unit_price(const model::Engine& engine, Side side, const Outlet& outlet,
                                 model::PlayerId player = 0, bool haggling = false);

/// The start of the period that comes `count` after the one that holds `time`.
model::Time period_after(const model::Settings& settings, model::Period period, model::Time time,
                         std::int64_t count);

}  // namespace ducat::lab::audit
