// An economy's markets, places and routes as a graph, and what follows from the graph alone.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/spec/travel.hpp"

namespace ducat::lab::routes {

constexpr std::size_t max_places = 2048;  ///< markets included
constexpr std::size_t max_routes = 20'000;

/// An index into Map::names. A market's is also its index into Config::markets.
using Place = std::size_t;
using Places = std::vector<Place>;
/// Indices into Map::routes, ascending.
using RouteList = std::vector<std::size_t>;

using Route = model::NumberedRoute;

struct Map {
  std::vector<std::string> names;  ///< the markets, then the places without a shop
  std::size_t markets = 0;
  std::vector<Route> routes;

  std::size_t size() const { return names.size(); }
};

/// Refuses a map past the limits above.
Result<Map> map_of(const model::Config& config);

using model::TravelCosts;
inline TravelCosts travel_costs(const Map& map) {
  return model::travel_costs(map.routes, map.size(), map.size());
}

/// Whether a cost is within a limit, allowing for the rounding of a sum: 0.1 + 0.2 is within 0.3.
inline bool within(double cost, double limit) { return cost <= limit * (1 + 1e-12); }

/// The one-way routes from whose end no way leads back.
RouteList routes_of_no_return(const Map& map, const TravelCosts& costs);

// The rest take a route as a link between two places, whichever way it runs.

/// The groups of linked places, in the order of their first places.
std::vector<Places> find_islands(const Map& map);

/// A minimum spanning tree of each island.
struct Backbone {
  RouteList routes;
  double cost = 0;
};
Backbone find_backbone(const Map& map);

/// The fewest routes whose loss splits an island.
struct Cut {
  RouteList routes;
  Places cuts_off;  ///< the smaller part
};
/// One for each island of two places or more.
std::vector<Cut> find_cuts(const Map& map, const std::vector<Places>& islands);

/// The routes whose loss alone splits an island.
RouteList find_bridges(const Map& map);

struct Structure {
  std::vector<Places> islands;
  Backbone backbone;
  std::vector<Cut> cuts;
  RouteList bridges;

  /// How many routes hold the whole map together: 0 if it is in pieces already, or is one place.
  std::size_t min_cut() const { return islands.size() == 1 && !cuts.empty() ? cuts[0].routes.size() : 0; }
};
Structure structure_of(const Map& map);

}  // namespace ducat::lab::routes
