// Hours of play to afford goods: what some players are asked, over what they earn in an hour.
#pragma once

#include "lab/outlets/outlets.hpp"
#include "lab/simulate/chronicle.hpp"

namespace ducat::lab::simulate {

/// Items for sale in one currency.
struct Basket {
  std::string name;
  std::string currency;
  std::vector<std::string> items;
};

/// One for each family and currency. An item without a family is a family of its own.
std::vector<Basket> family_baskets(const model::Config& config, const Outlets& outlets);

/// One kind of player in one step.
struct Shoppers {
  std::string kind;
  std::vector<model::PlayerId> players;
  std::vector<std::size_t> markets;  ///< places in the config
  double modifier = 1;
};

/// Asks a sample of the shoppers for each item's price, and records that of each basket's middle item.
void note_asking_prices(Chronicle& chronicle, const model::Engine& engine, const Outlets& outlets,
                        const std::vector<Basket>& baskets, const Shoppers& shoppers, std::size_t step);

/// Adds `hours_to_afford`, from `asked` and `earnings`.
void add_hours_to_afford(Chronicle& chronicle);

}  // namespace ducat::lab::simulate
