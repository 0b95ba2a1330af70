#include "format/economy/sections.hpp"
#include "format/limits.hpp"

namespace ducat::format {

void read_map(Table& file, const Goods& goods, model::Config& config) {
  constexpr Range amounts{0, model::limits::count};
  read_definitions(file["markets"], model::limits::markets, config.markets, [&](Table& table, auto& market) {
    market.trades = goods.read_selector(table);
    assign(market.influence_per_coin, table["influence_per_coin"].number(amounts));
  });
  if (config.markets.empty()) {
    file["markets"].excuse();  // there are none, or too many to read
    config.markets.push_back({"main"});
  }

  KnownNames stops("market or place", config.markets);
  read_definitions(file["places"], input_limits::places, config.places, [&](Table& table, auto& place) {
    if (stops.find(place.name)) table.self().error("has the name of a market, which is on the map already");
  });
  if (config.places.empty()) file["places"].excuse();
  for (const model::PlaceDef& place : config.places) stops.add(place.name);

  for (const Field& entry : file["routes"].list()) {
    entry.table([&](Table& table) {
      model::RouteDef& route = config.routes.emplace_back();
      route.origin.line = table.line();
      assign(route.from, stops.read(table.need("from")));
      assign(route.to, stops.read(table.need("to")));
      assign(route.cost, table.need("cost").number(amounts));
      assign(route.one_way, table["one_way"].flag());
      if (!route.from.empty() && route.from == route.to) table["to"].error("is the same as 'from'");
    });
  }
}

}  // namespace ducat::format
