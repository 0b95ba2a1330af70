// A scenario file as plain data: who plays, how, and what befalls them. Rates are per hour of play.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/spec/config.hpp"

namespace ducat::lab::simulate {

/// Over a whole run, those who quit included.
constexpr std::int64_t max_players = 5'000'000;
constexpr std::int64_t max_days = 3650;

/// By currency, stat, mission, loot table or recipe.
using Amounts = std::map<std::string, double>;

struct Want {
  std::string name;
  model::Selector goods;
  double per_hour = 0;  ///< units, at the fair price
  double elasticity = 1;
  std::optional<double> fair_price;  ///< none: each item's base price
  double max_ratio = model::infinity;
  std::optional<std::int64_t> most;  ///< units in a lifetime
  double rich_at = 0;                ///< coins, below which it is not wanted
};

/// Goods that are bought from other players.
struct Dealing {
  model::Selector goods;
  double per_hour = 0;      ///< trades, of one unit each
  double wallet_share = 0;  ///< a unit's price over the average wallet
};

struct PlayerKind {
  std::string name;
  std::int64_t count = 0;
  double arrivals = 0;  ///< a day
  std::optional<model::Span> stay;
  double days_per_week = 7;
  model::Span session = model::hour;
  double variation = 0;
  std::string becomes;
  model::Span becomes_after = 0;

  Amounts wallet;
  Amounts income;
  Amounts upkeep;
  Amounts stats;
  Amounts stats_per_hour;
  Amounts missions;
  Amounts loot;
  Amounts crafts;
  double sell_above = 0;
  std::vector<Want> wants;
  std::vector<Dealing> trades;

  std::vector<std::string> markets;  ///< empty: all
  double modifier = 1;
  std::string group;
  double influence = 0;
  std::vector<std::string> segments;  ///< reported ones that count these players
};

struct Shock {
  std::string name;
  std::int64_t first_day = 0;
  std::int64_t end_day = max_days;
  std::vector<std::string> players;  ///< kinds; empty: all

  // Multipliers, while it lasts.
  double income = 1;
  double loot = 1;
  double missions = 1;
  double play = 1;
  double arrivals = 1;
  double wants = 1;
  model::Selector goods;  ///< whose wants change
  Amounts signals;        ///< named numbers, while it lasts

  // Once, for each kind.
  double leave = 0;
  std::int64_t arrive = 0;
  Amounts grant;

  bool hits(const PlayerKind& kind) const;
  bool lasts_on(std::int64_t day) const { return first_day <= day && day < end_day; }
};

struct Scenario {
  std::int64_t days = 90;
  std::string wallet_stat = "{currency}";
  std::string earned_stat = "earned.{currency}";
  std::string owned_stat = "owns.{item}";
  std::vector<PlayerKind> kinds;
  std::vector<Shock> shocks;
};

/// Its names are checked against the economy. A `bad_config` lists every error.
Result<Scenario> read_scenario(const std::string& path, const model::Config& economy);

/// Every currency of the economy, that of the most items first. Never empty.
std::vector<std::string> currencies_of(const model::Config& economy, bool with_costs = true);
/// The stats that its rules and segments read, with `{item}` as written.
std::vector<std::string> stats_read_by(const model::Config& economy);
/// The pattern with `{currency}` or `{item}` filled in.
std::string stat_named(std::string pattern, std::string_view placeholder, const std::string& name);

/// A sentence for each thing that the economy's rules wait for and the scenario never does.
std::vector<std::string> find_gaps(const Scenario& scenario, const model::Config& economy);

}  // namespace ducat::lab::simulate
