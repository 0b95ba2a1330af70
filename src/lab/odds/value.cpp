#include "lab/odds/odds.hpp"

namespace ducat::lab::odds {
namespace {

/// The items of one currency that a table drops.
struct Basket {
  double base_price = 0;
  double items = 0;
};

/// Null for a mere symbol, also one that happens to spell an item's `id`.
const model::ItemDef* item_named(const model::Engine& engine, const std::string& name) {
  const model::ItemDef* item = engine.item(engine.find(model::Kind::item, name));
  return item != nullptr && item->name == name ? item : nullptr;
}

std::optional<double> unit_sell_price(const model::Engine& engine, const Outlet& outlet) {
  const model::Settings& settings = engine.config()->settings;
  const model::Asker stranger =
      outlet.asker(engine, 0, std::clamp(1.0, settings.min_modifier, settings.max_modifier));
  const Result<Explanation> price = engine.explain(Side::sell, engine.items()[outlet.item], stranger);
  if (!price || price->refusal != Code::ok) return std::nullopt;
  return price->after_guard;
}

}  // namespace

Value value_of(const Odds& odds, const model::Engine& engine, const Outlets& outlets, std::size_t market,
               std::optional<double> roll_price) {
  Value value;
  std::map<std::string, Basket> baskets;
  for (const SymbolOdds& symbol : odds.symbols) {
    const model::ItemDef* item = item_named(engine, symbol.name);
    if (item == nullptr) continue;
    const std::vector<Outlet> buyers =
        outlets.typical(static_cast<std::size_t>(item - engine.config()->items.data()), Side::sell, market);
    const std::optional<double> sell_price =
        buyers.empty() ? std::nullopt : unit_sell_price(engine, buyers[0]);
    const std::string& currency = buyers.empty() ? item->currency : buyers[0].currency(*item);
    const bool only_listed =
        !buyers.empty() && (currency != item->currency || (!item->price && !item->sell_price));
    value.items[symbol.name] = {currency, sell_price};
    value.worth[currency] += symbol.expected * sell_price.value_or(0);
    baskets[currency].base_price +=
        symbol.expected * (only_listed ? buyers[0].base(*item, Side::sell) : item->worth());
    if (symbol.expected > 0) ++baskets[currency].items;
  }
  for (const SymbolOdds& symbol : odds.symbols) {
    const auto item = value.items.find(symbol.name);
    if (item == value.items.end() || symbol.expected == 0) continue;
    const Basket& basket = baskets[item->second.currency];
    const double whole = roll_price.value_or(basket.base_price);
    if (whole > 0) item->second.suggested_price = whole / basket.items / symbol.expected;
  }
  return value;
}

}  // namespace ducat::lab::odds
