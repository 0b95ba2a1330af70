// One player's session: income, missions, loot, crafting, selling and buying, in that order.
#pragma once

#include "lab/simulate/cast.hpp"
#include "lab/simulate/chance.hpp"
#include "lab/simulate/observer.hpp"

namespace ducat::lab::simulate {

/// What the day's shocks multiply, for one kind of player.
struct Weather {
  double income = 1;
  double loot = 1;
  double missions = 1;
  double play = 1;
  double arrivals = 1;
  std::vector<double> wants;  ///< by good; empty if no shock changes any
};

/// What one kind of player has done in this step, outside the shops' own books.
struct Takings {
  struct Coins {
    double income = 0;
    double upkeep = 0;
    double crafting = 0;
    double earned = 0;  ///< income and sales, less what crafting cost
  };
  std::vector<Coins> coins;  ///< by currency
  double hours = 0;
  double wanted = 0;
  double unmet = 0;
};

struct Stage {
  const Cast& cast;
  Host& host;
  Observer& observer;
  odds::Counts yield;  ///< room for one roll
};

void play_session(Stage& stage, Actor& actor, const Weather& weather, double hours, Chance chance,
                  Takings& takings);

/// Stages the wallets that the economy is told about.
void stage_wallets(Stage& stage, const Actor& actor);

}  // namespace ducat::lab::simulate
