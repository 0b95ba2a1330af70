// Hours of play to afford goods: what some players are asked, over what they earn in an hour.
#pragma once

#include <span>

#include "lab/simulate/chronicle.hpp"
#include "model/engine/engine.hpp"

namespace ducat::lab::simulate {

/// Items for sale in one currency.
struct Basket {
  std::string name;
  std::string currency;
  std::vector<std::string> items;
};

/// One for each family and currency. An item without a family is a family of its own.
std::vector<Basket> family_baskets(const model::Config& config);

/// One kind of player in one step.
struct Shoppers {
  std::string kind;
  std::vector<model::PlayerId> players;
  std::span<const model::MarketId> markets;
  double modifier = 1;
};

/// Asks a sample of the shoppers for each item's price, and records that of each basket's middle item.
void note_asking_prices(Chronicle& chronicle, const model::Engine& engine, const std::vector<Basket>& baskets,
                        const Shoppers& shoppers, std::size_t step);

/// Adds `hours_to_afford`, from `asked` and `earnings`.
void add_hours_to_afford(Chronicle& chronicle);

}  // namespace ducat::lab::simulate
