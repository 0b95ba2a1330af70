#include <doctest/doctest.h>

#include "lab/routes/shortcuts.hpp"
#include "routes/maps.hpp"

using namespace ducat;
using namespace ducat::test;
using namespace ducat::lab::routes;

namespace {

Proposal hub_to(const std::string& name, const std::vector<std::pair<std::string, double>>& ends) {
  Proposal hub{name};
  for (const auto& [to, cost] : ends) hub.routes.push_back({name, to, cost});
  return hub;
}

/// Islands and backbone cost, from the whole map and without `with_proposals`.
std::pair<std::size_t, double> with_hubs_built(Map map, const std::vector<Proposal>& hubs, unsigned set) {
  for (std::size_t hub = 0; hub < hubs.size(); ++hub) {
    if (!has_bit(set, hub)) continue;
    for (const auto& route : hubs[hub].routes) {
      map.routes.push_back({map.size(), std::stoul(route.to.substr(1)), route.cost});
    }
    map.names.push_back(hubs[hub].hub);
  }
  return {count_islands(map, every_route), find_backbone(map).cost};
}

const Map square{{"a", "b", "c", "d"}, 4, {{0, 1, 100}, {1, 2, 100}, {2, 3, 100}, {3, 0, 100}}};

}  // namespace

TEST_CASE("the best hubs are the best of all combinations") {
  std::mt19937 random(5);
  int several = 0;
  for (int round = 0; round < 100; ++round) {
    const Map map = random_map(random, 8, 12);
    std::vector<Proposal> hubs;
    for (int hub = 0; hub < 4; ++hub) {
      std::vector<std::pair<std::string, double>> ends(3);
      for (auto& end : ends)
        end = {map.names[below(random, map.size())], static_cast<double>(below(random, 4))};
      hubs.push_back(hub_to(std::to_string(hub), ends));
    }
    auto best = with_hubs_built(map, hubs, 0);
    for (unsigned set = 1; set < 16; ++set) best = std::min(best, with_hubs_built(map, hubs, set));

    const HubRanking ranking = rank_hubs(map, hubs);
    unsigned chosen = 0;
    for (const std::string& name : ranking.best.hubs) chosen |= 1U << std::stoul(name);
    CHECK(with_hubs_built(map, hubs, chosen) == best);
    CHECK(std::pair(ranking.best.islands, ranking.best.backbone_cost) == best);
    for (const HubChoice& alone : ranking.alone) {
      const auto built = with_hubs_built(map, hubs, 1U << std::stoul(alone.hubs.at(0)));
      CHECK(std::pair(alone.islands, alone.backbone_cost) == built);
      CHECK(built >= std::pair(ranking.alone[0].islands, ranking.alone[0].backbone_cost));
    }
    several += ranking.best.hubs.size() > 1 ? 1 : 0;
  }
  CHECK(several > 10);
}

TEST_CASE("a square's two Steiner points beat its centre, though each is useless alone") {
  const std::vector<Proposal> hubs{hub_to("west", {{"a", 58}, {"b", 58}, {"east", 42}}),
                                   hub_to("centre", {{"a", 71}, {"b", 71}, {"c", 71}, {"d", 71}}),
                                   hub_to("east", {{"c", 58}, {"d", 58}})};
  REQUIRE(check_proposals(square, hubs).code() == Code::ok);
  const HubRanking ranking = rank_hubs(square, hubs);
  CHECK(ranking.alone.at(0).hubs.at(0) == "centre");
  CHECK(ranking.alone.at(0).backbone_cost == 4 * 71);
  CHECK(ranking.alone.at(1).backbone_cost == 200 + 2 * 58);
  CHECK(ranking.best.hubs == std::vector<std::string>{"west", "east"});
  CHECK(ranking.best.backbone_cost == 4 * 58 + 42);
  CHECK(ranking.exact);
}

TEST_CASE("the most hubs that are allowed are chosen step by step, and one more is refused") {
  std::vector<Proposal> hubs;
  for (std::size_t hub = 0; hub < max_proposals; ++hub) {
    const double cost = 100 - static_cast<double>(hub);
    hubs.push_back(hub_to(std::to_string(hub), {{"a", cost}, {"b", cost}, {"c", cost}, {"d", cost}}));
  }
  REQUIRE(check_proposals(square, hubs).code() == Code::ok);
  const HubRanking ranking = rank_hubs(square, hubs);
  CHECK_FALSE(ranking.exact);
  CHECK(ranking.best.hubs == std::vector<std::string>{"63"});
  hubs.push_back(hub_to("more", {{"a", 1}}));
  CHECK(check_proposals(square, hubs).code() == Code::too_large);
}
