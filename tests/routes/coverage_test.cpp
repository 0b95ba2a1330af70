#include "lab/routes/coverage.hpp"

#include <doctest/doctest.h>

#include <bit>

#include "routes/maps.hpp"

using namespace ducat;
using namespace ducat::test;
using namespace ducat::lab::routes;

namespace {

bool covers(const TravelCosts& costs, double reach, const Places& sites, const Places& needy) {
  return std::all_of(needy.begin(), needy.end(), [&](Place place) {
    return std::any_of(sites.begin(), sites.end(), [&](Place site) { return costs[place][site] <= reach; });
  });
}

std::size_t smallest_cover(const TravelCosts& costs, double reach, const Places& needy) {
  std::size_t fewest = costs.size();
  for (unsigned set = 0; set < 1U << costs.size(); ++set) {
    if (static_cast<std::size_t>(std::popcount(set)) >= fewest) continue;
    Places sites;
    for (Place site = 0; site < costs.size(); ++site) {
      if (has_bit(set, site)) sites.push_back(site);
    }
    if (covers(costs, reach, sites, needy)) fewest = sites.size();
  }
  return fewest;
}

Places places_of(const std::vector<Gap>& gaps) {
  Places places;
  for (const Gap& gap : gaps) places.push_back(gap.place);
  return places;
}

}  // namespace

TEST_CASE("a cover is the smallest of all sets of places") {
  std::mt19937 random(4);
  for (int round = 0; round < 300; ++round) {
    const Map map = random_map(random, 12, 30);
    const TravelCosts costs = slow_travel_costs(map);
    const auto reach = static_cast<double>(below(random, 5));
    Places needy;
    for (Place place = 0; place < map.size(); ++place) {
      if (round % 2 == 0 || below(random, 2) == 0) needy.push_back(place);
    }
    const Cover cover = find_cover(costs, reach, needy);
    CHECK(cover.smallest);
    CHECK(covers(costs, reach, cover.places, needy));
    CHECK(cover.places.size() == smallest_cover(costs, reach, needy));
  }
}

TEST_CASE("a cover too hard to prove still covers, and says so") {
  constexpr std::size_t side = 15;
  Map grid{std::vector<std::string>(side * side), 1};
  Places all;
  for (Place place = 0; place < grid.size(); ++place) {
    all.push_back(place);
    if (place % side > 0) grid.routes.push_back({place - 1, place, 1});
    if (place >= side) grid.routes.push_back({place - side, place, 1});
  }
  const TravelCosts costs = travel_costs(grid);
  const Cover cover = find_cover(costs, 1, all);
  CHECK_FALSE(cover.smallest);
  CHECK(covers(costs, 1, cover.places, all));
  CHECK(cover.places.size() <= grid.size() / 3);  // every third row is a cover
}

TEST_CASE("coverage follows what each market sells, and the way to it") {
  model::Config config;
  config.items = {{.name = "tonic", .family = "potions", .price = 10},
                  {.name = "ore", .family = "metals", .price = 5},
                  {.name = "slag", .family = "metals", .price = 1, .for_sale = false},
                  {.name = "pelt", .family = "trophies", .sell_price = 3}};
  config.markets = {{"port"}, {"keep", {.everything = false, .items = {"tonic", "slag"}}}};
  config.places = {{"farm"}, {"cliff"}, {"isle"}};
  config.routes = {{"port", "keep", 0.2}, {"keep", "farm", 0.1}, {"port", "cliff", 0.1, true}};
  const TravelCosts costs = travel_costs(map_of(config).value());

  const Coverage wide = find_coverage(config, costs, 0.3, 0.2);
  CHECK(places_of(wide.any_market) == Places{3, 4});
  CHECK_FALSE(wide.any_market.at(0).nearest);
  REQUIRE(wide.families.size() == 2);                       // nobody sells trophies
  CHECK(places_of(wide.families[0].gaps) == Places{3, 4});  // 0.1 + 0.2 is within 0.3
  REQUIRE(wide.crowding.size() == 1);
  CHECK(wide.crowding[0].shared_items == 1);
  CHECK(wide.additions.places == Places{3, 4});

  const Coverage narrow = find_coverage(config, costs, 0.1, 0.1);
  CHECK(narrow.families.at(0).family == "metals");
  CHECK(places_of(narrow.families.at(0).gaps) == Places{1, 2, 3, 4});
  CHECK(narrow.families.at(0).gaps.at(1).nearest == Place{0});
  CHECK(narrow.families.at(0).gaps.at(1).cost == doctest::Approx(0.3));
  CHECK(places_of(narrow.families.at(1).gaps) == Places{3, 4});
  CHECK(narrow.crowding.empty());
  CHECK(narrow.cover.places.size() == 3);  // the cliff serves the port too
}
