#include <doctest/doctest.h>

#include "routes/maps.hpp"

using namespace ducat;
using namespace ducat::test;
using namespace ducat::lab::routes;

namespace {

double cheapest_spanning_subset(const Map& map) {
  const std::size_t islands = count_islands(map, every_route);
  double least = model::infinity;
  for (unsigned set = 0; set < 1U << map.routes.size(); ++set) {
    double cost = 0;
    for (std::size_t index = 0; index < map.routes.size(); ++index) {
      if (has_bit(set, index)) cost += map.routes[index].cost;
    }
    const auto is_kept = [&](std::size_t index) { return has_bit(set, index); };
    if (cost < least && count_islands(map, is_kept) == islands) least = cost;
  }
  return least;
}

std::size_t fewest_crossings(const Map& map, const Places& island) {
  std::size_t fewest = map.routes.size();
  for (unsigned set = 1; set < 1U << (island.size() - 1); ++set) {
    std::vector<bool> side(map.size());
    for (std::size_t at = 0; at < island.size(); ++at) side[island[at]] = has_bit(set, at);
    std::size_t crossings = 0;
    for (const Route& route : map.routes) crossings += side[route.from] != side[route.to] ? 1 : 0;
    fewest = std::min(fewest, crossings);
  }
  return fewest;
}

void check_cut(const Map& map, const Places& island, const Cut& cut) {
  CHECK(cut.routes.size() == fewest_crossings(map, island));
  const Places labels = island_labels(map, [&](std::size_t index) { return !is_among(cut.routes, index); });
  for (const Place place : island)
    CHECK(is_among(cut.cuts_off, place) == (labels[place] == labels[cut.cuts_off.at(0)]));
  CHECK(2 * cut.cuts_off.size() <= island.size());
}

}  // namespace

TEST_CASE("travel costs, islands and bridges match brute force") {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const Map map = random_map(random, 9, 12);
    CHECK(travel_costs(map) == slow_travel_costs(map));

    const std::vector<Places> islands = find_islands(map);
    const Places labels = island_labels(map, every_route);
    CHECK(islands.size() == count_islands(map, every_route));
    for (Place place = 0; place < map.size(); ++place) {
      for (const Places& island : islands) CHECK(is_among(island, place) == (labels[place] == island.at(0)));
    }

    RouteList bridges;
    for (std::size_t lost = 0; lost < map.routes.size(); ++lost) {
      if (count_islands(map, [&](std::size_t index) { return index != lost; }) > islands.size())
        bridges.push_back(lost);
    }
    CHECK(find_bridges(map) == bridges);
  }
}

TEST_CASE("the backbone is the cheapest set of routes that keeps every island whole") {
  std::mt19937 random(2);
  for (int round = 0; round < 150; ++round) {
    const Map map = random_map(random, 7, 10);
    const Backbone backbone = find_backbone(map);
    const std::size_t islands = count_islands(map, every_route);
    CHECK(backbone.cost == cheapest_spanning_subset(map));
    CHECK(backbone.routes.size() == map.size() - islands);
    CHECK(count_islands(map, [&](std::size_t index) { return is_among(backbone.routes, index); }) == islands);
  }
}

TEST_CASE("each island's cut is the least over all ways to part it") {
  std::mt19937 random(3);
  std::size_t widest = 0;
  for (int round = 0; round < 400; ++round) {
    const Map map = random_map(random, 10, round % 2 == 0 ? 12 : 40);
    const Structure structure = structure_of(map);
    std::size_t next = 0;
    for (const Places& island : structure.islands) {
      if (island.size() > 1) check_cut(map, island, structure.cuts.at(next++));
    }
    CHECK(next == structure.cuts.size());
    const bool whole = structure.islands.size() == 1 && map.size() > 1;
    CHECK(structure.min_cut() == (whole ? fewest_crossings(map, structure.islands[0]) : 0));
    widest = std::max(widest, structure.min_cut());
  }
  CHECK(widest >= 5);
}

TEST_CASE("two dense regions are cut at the passes between them") {
  Map map{std::vector<std::string>(10), 10};
  for (Place from = 0; from < 10; ++from) {
    for (Place to = from + 2; to < 10; to += 2) map.routes.push_back({from, to, 1});
  }
  map.routes.push_back({2, 5, 1});
  map.routes.push_back({7, 4, 1, true});
  const Structure structure = structure_of(map);
  CHECK(structure.cuts.at(0).routes == RouteList{20, 21});
  CHECK(structure.cuts.at(0).cuts_off.size() == 5);
}

TEST_CASE("a one-way route is a trap only if no way leads back") {
  const Map map{
      {"a", "b", "c", "pit"}, 1, {{0, 1, 1, true}, {1, 2, 1, true}, {2, 0, 1, true}, {2, 3, 1, true}}};
  CHECK(routes_of_no_return(map, travel_costs(map)) == RouteList{3});
}

TEST_CASE("a map past the limits is refused") {
  model::Config config;
  config.markets = {{"port"}};
  for (std::size_t count = 1; count < max_places; ++count) config.places.push_back({std::to_string(count)});
  config.routes.assign(max_routes, {"port", "1", 1});
  CHECK(map_of(config).code() == Code::ok);
  SUBCASE("places") { config.places.push_back({"one more"}); }
  SUBCASE("routes") { config.routes.push_back({"port", "2", 1}); }
  CHECK(map_of(config).code() == Code::too_large);
}
