// An economy file, indexed. Items, markets, rules and recipes are named by their places in the Config.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "model/engine/engine.hpp"

namespace ducat::lab::audit {

using Indexes = std::vector<std::size_t>;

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
  /// Those that cover the item and apply in the market.
  Indexes rules_on(std::size_t item, std::size_t market) const;

  /// One of each set of markets that have the same goods and rules.
  const Indexes& distinct_markets() const { return distinct_markets_; }
  /// Two of each such set, since goods can be carried between those as well.
  const Indexes& haul_markets() const { return haul_markets_; }
  /// Of a recipe's `cost`: that of the first output with a price, or else of the first such input.
  const std::string& fee_currency(const model::RecipeDef& recipe) const;
  /// Sets of items that the engine cannot tell apart.
  std::vector<Indexes> alike_items() const;

 private:
  std::string likeness(std::size_t index) const;

  const model::Config& config_;
  std::unordered_map<std::string_view, std::size_t> item_named_;
  std::vector<std::vector<bool>> covers_;
  std::vector<std::vector<bool>> applies_;
  std::vector<std::vector<bool>> stocks_;
  std::vector<Indexes> rules_of_item_;
  Indexes distinct_markets_;
  Indexes haul_markets_;
};

/// Whether trades move the rule's multiplier.
bool answers_trades(const model::RuleDef& rule);

/// The modifier that favours the player most if `haggling`, and else the nearest to 1.
double modifier_for(const model::Settings& settings, Side side, bool haggling);

/// The next unit's price, all but unrounded. None if it would be refused.
std::optional<double> unit_price(const model::Engine& engine, Side side, std::size_t item, std::size_t market,
                                 model::PlayerId player = 0, bool haggling = false);

/// The start of the period that comes `count` after the one that holds `time`.
model::Time period_after(const model::Settings& settings, model::Span length, model::Time time,
                         std::int64_t count);

}  // namespace ducat::lab::audit
