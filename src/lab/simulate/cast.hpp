// A scenario with its names resolved for one engine, and the players who act it out.
#pragma once

#include "lab/odds/loot_table.hpp"
#include "lab/outlets/outlets.hpp"
#include "lab/simulate/host.hpp"
#include "lab/simulate/scenario.hpp"

namespace ducat::lab::simulate {

/// An index into Cast::goods.
using GoodId = std::size_t;

/// An item, or a symbol of loot or recipes.
struct Good {
  model::ItemId item = 0;  ///< 0 for a symbol
  const model::ItemDef* def = nullptr;
  std::size_t currency = 0;
  model::StatId owned_stat = 0;
  bool worth_keeping = false;  ///< a shop buys it, or a recipe or a `cost` uses it
};

struct Stack {
  GoodId good = 0;
  std::int64_t count = 0;
};

struct Currency {
  std::string name;
  model::StatId wallet_stat = 0;
  model::StatId earned_stat = 0;
};

/// Where players trade one side of a good.
struct Counter {
  Outlet outlet;
  model::VendorId vendor = 0;
  model::Id listing = 0;
  std::size_t currency = 0;
  double base = 0;                                          ///< of a unit
  std::vector<Stack> goods_asked;                           ///< with `coins_asked`, a bundle's `cost`
  std::vector<std::pair<std::size_t, double>> coins_asked;  ///< by currency
};

struct Rate {
  model::Id id = 0;
  double amount = 0;
};

/// A kind of player. Lists of coins are by currency.
struct Role {
  struct Hunt {
    odds::LootTable table;
    std::vector<GoodId> goods;  ///< for each of the table's symbols
    double per_hour = 0;
  };
  struct Craft {
    std::vector<Stack> inputs;
    std::vector<Stack> outputs;
    double cost = 0;
    std::size_t currency = 0;
    double per_hour = 0;
  };
  struct Desire {
    const Want* want = nullptr;
    std::vector<std::vector<GoodId>> on_sale;  ///< in each of the role's markets
    std::size_t tally = 0;                     ///< in Actor::bought: wants of one name share it
  };

  struct Bargain {
    const Dealing* dealing = nullptr;
    std::vector<GoodId> goods;
  };

  const PlayerKind* kind = nullptr;
  std::vector<double> wallet;
  std::vector<double> income;
  std::vector<double> upkeep;
  std::vector<Rate> stats;
  std::vector<Rate> stats_per_hour;
  std::vector<Rate> missions;
  std::vector<Hunt> hunts;
  std::vector<Craft> crafts;
  std::vector<Desire> desires;
  std::vector<Bargain> bargains;
  std::vector<std::size_t> markets;  ///< places in the config
  model::GroupId group = 0;
  std::optional<std::size_t> next_role;
};

struct Cast {
  std::vector<Currency> currencies;
  std::vector<Good> goods;  ///< the economy's items first, in order
  std::vector<Role> roles;
  std::size_t tallies = 0;
  /// By good and side, and in the order of markets.
  std::vector<std::array<std::vector<Counter>, 2>> vendors_counters;

  std::vector<double> by_currency(const Amounts& amounts) const;
  std::span<const Counter> vendors_with(GoodId good, Side side, std::size_t market) const;
};

/// The scenario and the engine's configuration must outlive it.
Result<Cast> make_cast(const Scenario& scenario, Host& host);

struct Actor {
  model::PlayerId id = 0;
  std::size_t role = 0;
  model::Span habit = 0;  ///< the time of day at which they play
  double stamina = 1;     ///< multiplies a session's length
  double skill = 1;       ///< multiplies income and loot
  model::Span played_in_role = 0;
  std::vector<double> wallet;  ///< whole coins
  std::vector<Stack> bag;
  std::vector<std::int64_t> bought;
};

}  // namespace ducat::lab::simulate
