// Small random maps, and the slow and obvious answers about them.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "lab/routes/map.hpp"

namespace ducat::test {

inline std::size_t below(std::mt19937& random, std::size_t bound) { return random() % bound; }

/// With one-way, parallel, free and circular routes, and often islands. Costs are halves, so sums are exact.
inline lab::routes::Map random_map(std::mt19937& random, std::size_t most_places, std::size_t most_routes) {
  lab::routes::Map map;
  for (std::size_t count = 1 + below(random, most_places); count > 0; --count) {
    map.names.push_back("p" + std::to_string(map.size()));
  }
  map.markets = 1 + below(random, map.size());
  for (std::size_t count = below(random, most_routes + 1); count > 0; --count) {
    map.routes.push_back({below(random, map.size()), below(random, map.size()),
                          static_cast<double>(below(random, 12)) / 2, below(random, 4) == 0});
  }
  return map;
}

/// Each place's island, named by its first place, with only the routes that `keep` accepts.
template <class Keep>
lab::routes::Places island_labels(const lab::routes::Map& map, const Keep& keep) {
  lab::routes::Places labels(map.size());
  std::iota(labels.begin(), labels.end(), std::size_t{0});
  for (std::size_t index = 0; index < map.routes.size(); ++index) {
    const std::size_t from = labels[map.routes[index].from];
    const std::size_t to = labels[map.routes[index].to];
    if (keep(index)) std::replace(labels.begin(), labels.end(), std::max(from, to), std::min(from, to));
  }
  return labels;
}

template <class Keep>
std::size_t count_islands(const lab::routes::Map& map, const Keep& keep) {
  const lab::routes::Places labels = island_labels(map, keep);
  return std::set<std::size_t>(labels.begin(), labels.end()).size();
}

inline bool every_route(std::size_t /*index*/) { return true; }
inline bool has_bit(unsigned set, std::size_t index) { return ((set >> index) & 1U) != 0; }
inline bool is_among(const std::vector<std::size_t>& list, std::size_t value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

/// Floyd and Warshall's method.
inline lab::routes::TravelCosts slow_travel_costs(const lab::routes::Map& map) {
  lab::routes::TravelCosts costs(map.size(), std::vector<double>(map.size(), model::infinity));
  for (std::size_t place = 0; place < map.size(); ++place) costs[place][place] = 0;
  for (const auto& route : map.routes) {
    costs[route.from][route.to] = std::min(costs[route.from][route.to], route.cost);
    if (!route.one_way) costs[route.to][route.from] = std::min(costs[route.to][route.from], route.cost);
  }
  for (std::size_t via = 0; via < map.size(); ++via) {
    for (auto& from : costs) {
      for (std::size_t to = 0; to < map.size(); ++to)
        from[to] = std::min(from[to], from[via] + costs[via][to]);
    }
  }
  return costs;
}

}  // namespace ducat::test
