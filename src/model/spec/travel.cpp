#include "model/spec/travel.hpp"

#include <unordered_map>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>

namespace ducat::model {

std::vector<NumberedRoute> numbered_routes(const Config& config) {
  std::unordered_map<std::string_view, std::size_t> places;
  for (const MarketDef& market : config.markets) places.emplace(market.name, places.size());
  for (const PlaceDef& place : config.places) places.emplace(place.name, places.size());
  std::vector<NumberedRoute> routes;
  routes.reserve(config.routes.size());
  for (const RouteDef& route : config.routes)
    routes.push_back({places.at(route.from), places.at(route.to), route.cost, route.one_way});
  return routes;
}

TravelCosts travel_costs(const std::vector<NumberedRoute>& routes, std::size_t places, std::size_t ends) {
  using Cost = boost::property<boost::edge_weight_t, double>;
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Cost> graph(places);
  for (const NumberedRoute& route : routes) {
    boost::add_edge(route.from, route.to, route.cost, graph);
    if (!route.one_way) boost::add_edge(route.to, route.from, route.cost, graph);
  }
  TravelCosts costs(ends);
  std::vector<double> cheapest(places);
  for (std::size_t from = 0; from < ends; ++from) {
    boost::dijkstra_shortest_paths_no_color_map(graph, from,
                                                boost::distance_map(cheapest.data()).distance_inf(infinity));
    costs[from].assign(cheapest.data(), cheapest.data() + ends);
  }
  return costs;
}

TravelCosts travel_costs(const Config& config) {
  return travel_costs(numbered_routes(config), config.markets.size() + config.places.size(),
                      config.markets.size());
}

}  // namespace ducat::model
