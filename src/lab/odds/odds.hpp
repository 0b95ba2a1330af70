// The exact odds of a loot table, and what a roll is worth.
#pragma once

#include <map>
#include <optional>

#include "lab/odds/loot_table.hpp"
#include "lab/outlets/outlets.hpp"

namespace ducat::lab::odds {

/// A table's steps times its symbols.
constexpr std::size_t max_symbol_steps = 200'000'000;

/// Failed rolls count, and yield nothing.
struct SymbolOdds {
  std::string name;
  double chance = 0;  ///< of at least one
  double expected = 0;
};

struct Odds {
  double chance = 0;                ///< that a roll meets its conditions
  std::vector<SymbolOdds> symbols;  ///< one for each of LootTable::symbols
};

Result<Odds> exact_odds(const LootTable& table);

struct ItemValue {
  std::string currency;
  std::optional<double> sell_price;       ///< for one unit now, before rounding; none if the shop refuses it
  std::optional<double> suggested_price;  ///< none if it never drops, or nothing sets the scale
};

struct Value {
  std::map<std::string, double> worth;     ///< a roll's expected yield at `sell_price`, by currency
  std::map<std::string, ItemValue> items;  ///< the symbols that are items
};

/// Suggested prices give every item of a currency an equal share of what a roll comes to at base prices, or
/// of `roll_price`. So an item that is ten times as rare costs ten times as much.
Value value_of(const Odds& odds, const model::Engine& engine, const Outlets& outlets, std::size_t market,
               std::optional<double> roll_price);

}  // namespace ducat::lab::odds
