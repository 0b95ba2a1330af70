#include "model/spec/travel.hpp"

#include <functional>
#include <queue>
#include <unordered_map>

namespace ducat::model {

// Dijkstra by hand: a game server should not have to compile a graph library for this.
std::vector<std::vector<double>> travel_costs(const Config& config) {
  using Step = std::pair<double, std::size_t>;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const MarketDef& market : config.markets) places.emplace(market.name, places.size());
  for (const PlaceDef& place : config.places) places.emplace(place.name, places.size());
  std::vector<std::vector<Step>> exits(places.size());
  for (const RouteDef& route : config.routes) {
    exits[places.at(route.from)].emplace_back(route.cost, places.at(route.to));
    if (!route.one_way) exits[places.at(route.to)].emplace_back(route.cost, places.at(route.from));
  }

  std::vector<std::vector<double>> costs;
  for (std::size_t source = 0; source < config.markets.size(); ++source) {
    std::vector<double> cheapest(places.size(), infinity);
    std::priority_queue<Step, std::vector<Step>, std::greater<>> frontier;
    frontier.emplace(0, source);
    while (!frontier.empty()) {
      const auto [cost, place] = frontier.top();
      frontier.pop();
      if (cost >= cheapest[place]) continue;
      cheapest[place] = cost;
      for (const auto& [length, next] : exits[place]) frontier.emplace(cost + length, next);
    }
    cheapest.resize(config.markets.size());
    costs.push_back(std::move(cheapest));
  }
  return costs;
}

}  // namespace ducat::model
