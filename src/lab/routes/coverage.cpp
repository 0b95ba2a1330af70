#include "lab/routes/coverage.hpp"

#include <algorithm>
#include <numeric>

#include <boost/dynamic_bitset.hpp>

namespace ducat::lab::routes {
namespace {

using ItemSet = boost::dynamic_bitset<>;

std::vector<ItemSet> items_sold_by_market(const model::Config& config) {
  std::vector<ItemSet> sold;
  for (const auto& market : config.markets) {
    const std::vector<bool> traded = model::select_items(config, market.trades);
    ItemSet& items = sold.emplace_back(traded.size());
    for (std::size_t item = 0; item < traded.size(); ++item) {
      items[item] = traded[item] && config.items[item].base(Side::buy).has_value();
    }
  }
  return sold;
}

std::map<std::string, Places> sellers_by_family(const model::Config& config,
                                                const std::vector<ItemSet>& sold) {
  std::map<std::string, std::vector<std::size_t>> members;
  for (std::size_t item = 0; item < config.items.size(); ++item) {
    const model::ItemDef& def = config.items[item];
    if (!def.family.empty() && def.base(Side::buy)) members[def.family].push_back(item);
  }
  std::map<std::string, Places> sellers;
  for (const auto& [family, items] : members) {
    Places& markets = sellers[family];
    for (Place market = 0; market < sold.size(); ++market) {
      const auto is_sold = [&](std::size_t item) { return sold[market][item]; };
      if (std::any_of(items.begin(), items.end(), is_sold)) markets.push_back(market);
    }
  }
  return sellers;
}

std::vector<Gap> gaps_around(const Places& markets, const TravelCosts& costs, double reach) {
  std::vector<Gap> gaps;
  for (Place place = 0; place < costs.size(); ++place) {
    Gap gap{place};
    for (const Place market : markets) {
      if (costs[place][market] < gap.cost) gap = {place, market, costs[place][market]};
    }
    if (!within(gap.cost, reach)) gaps.push_back(gap);
  }
  return gaps;
}

std::vector<Crowding> find_crowding(const std::vector<ItemSet>& sold, const TravelCosts& costs,
                                    double limit) {
  std::vector<Crowding> found;
  for (Place first = 0; first < sold.size(); ++first) {
    for (Place second = first + 1; second < sold.size(); ++second) {
      const double cost = std::min(costs[first][second], costs[second][first]);
      if (!within(cost, limit)) continue;
      const std::size_t shared = (sold[first] & sold[second]).count();
      if (shared > 0) found.push_back({first, second, cost, shared});
    }
  }
  std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.cost < b.cost; });
  return found;
}

Places first_places(std::size_t count) {
  Places places(count);
  std::iota(places.begin(), places.end(), Place{0});
  return places;
}

}  // namespace

Coverage find_coverage(const model::Config& config, const TravelCosts& costs, double reach,
                       double crowding_cost) {
  const std::vector<ItemSet> sold = items_sold_by_market(config);
  Coverage coverage;
  coverage.any_market = gaps_around(first_places(sold.size()), costs, reach);
  for (const auto& [family, sellers] : sellers_by_family(config, sold)) {
    std::vector<Gap> gaps = gaps_around(sellers, costs, reach);
    if (!gaps.empty()) coverage.families.push_back({family, std::move(gaps)});
  }
  coverage.crowding = find_crowding(sold, costs, crowding_cost);
  coverage.cover = find_cover(costs, reach, first_places(costs.size()));
  Places unserved;
  for (const Gap& gap : coverage.any_market) unserved.push_back(gap.place);
  coverage.additions = find_cover(costs, reach, unserved);
  return coverage;
}

}  // namespace ducat::lab::routes
