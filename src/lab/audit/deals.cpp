#include "lab/audit/deals.hpp"

#include <algorithm>
#include <set>

namespace ducat::lab::audit {
namespace {

/// What one market offers on one side.
struct MarketSide {
  std::size_t market = 0;
  Opening opening;
  double at_best = 0;
};

/// The few that are best at first, and the few that can become best.
std::vector<MarketSide> best_markets(std::vector<MarketSide> markets, Side side, std::size_t few) {
  if (markets.size() <= 2 * few) return markets;
  std::stable_sort(markets.begin(), markets.end(), [&](const MarketSide& a, const MarketSide& b) {
    return a.opening.rank(side) < b.opening.rank(side);
  });
  std::stable_sort(markets.begin() + static_cast<std::ptrdiff_t>(few), markets.end(),
                   [&](const MarketSide& a, const MarketSide& b) {
                     return side == Side::buy ? a.at_best < b.at_best : a.at_best > b.at_best;
                   });
  markets.resize(2 * few);
  return markets;
}

}  // namespace

std::vector<Parcel> Deal::all() const {
  std::vector<Parcel> joined = on(Side::buy);
  joined.insert(joined.end(), on(Side::sell).begin(), on(Side::sell).end());
  return joined;
}

bool Deal::is_haul() const {
  const std::vector<Parcel> joined = all();
  return std::any_of(joined.begin(), joined.end(),
                     [&](const Parcel& parcel) { return parcel.market != joined[0].market; });
}

Deal resale(const Catalog& catalog, std::size_t item, std::size_t from, std::size_t to) {
  Deal deal{.currency = catalog.item(item).currency};
  deal.parcels[model::index_of(Side::buy)].push_back({item, from});
  deal.parcels[model::index_of(Side::sell)].push_back({item, to});
  return deal;
}

std::optional<Opening> opening_price(const Catalog& catalog, const model::Engine& fresh, Side side,
                                     std::size_t item, std::size_t market) {
  if (!catalog.trades(market, item, side)) return std::nullopt;
  const std::optional<double> price = unit_price(fresh, side, item, market, 0, true);
  const double base =
      catalog.item(item).base(side).value_or(0) * modifier_for(catalog.config().settings, side, true);
  return Opening{price.value_or(base), !price};
}

std::vector<Deal> with_discards(std::vector<Deal> deals, const Catalog& catalog, const model::Engine& fresh) {
  const auto is_refused = [&](const Parcel& parcel) {
    return !unit_price(fresh, Side::sell, parcel.item, parcel.market);
  };
  const auto is_limited = [&](const Parcel& parcel) {
    return std::ranges::any_of(catalog.rules_on(parcel.item, parcel.market), [&](std::size_t rule) {
      const model::RuleType type = catalog.config().rules[rule].type;
      return type == model::RuleType::limit || type == model::RuleType::stock;
    });
  };
  for (std::size_t place = 0, given = deals.size(); place < given; ++place) {
    if (deals[place].on(Side::sell).size() < 2) continue;
    Deal lighter = deals[place];
    std::vector<Parcel>& sold = lighter.parcels[model::index_of(Side::sell)];
    if (std::erase_if(sold, is_refused) > 0 && !sold.empty()) deals.push_back(lighter);
    if (std::erase_if(sold, is_limited) > 0 && !sold.empty()) deals.push_back(lighter);
  }
  return deals;
}

std::vector<Deal> crafting_hauls(const std::vector<Deal>& deals, std::size_t most, const Catalog& catalog,
                                 const Proofs& proofs) {
  std::vector<Deal> hauls;
  for (const Deal& deal : deals) {
    // First with every parcel where it can become best, and then with one at a time moved.
    std::vector<Deal> ways{deal, deal};
    for (const Side side : both_sides) {
      for (std::size_t place = 0; place < deal.on(side).size(); ++place) {
        const Parcel& parcel = deal.on(side)[place];
        const auto rank = [&](std::size_t market) {
          const Spread spread = proofs.spread(parcel.item, market);
          return side == Side::buy ? spread.least_charged : -spread.most_paid;
        };
        std::size_t best = parcel.market;
        for (const std::size_t market : catalog.haul_markets()) {
          if (market == parcel.market || !catalog.trades(market, parcel.item, side)) continue;
          if (rank(market) < rank(best)) best = market;
          if (ways.size() < 4 * most)
            ways.emplace_back(deal).parcels[model::index_of(side)][place].market = market;
        }
        ways[1].parcels[model::index_of(side)][place].market = best;
      }
    }
    std::set<std::array<std::vector<Parcel>, 2>> seen;
    for (Deal& way : ways) {
      if (way.is_haul() && seen.size() <= most && seen.insert(way.parcels).second)
        hauls.push_back(std::move(way));
    }
  }
  return hauls;
}

std::vector<Deal> hauls_of(std::size_t item, std::size_t most, const Catalog& catalog, const Proofs& proofs,
                           const model::Engine& fresh) {
  if (proofs.resale_is_safe(item, std::nullopt)) return {};
  std::array<std::vector<MarketSide>, 2> markets;
  for (const std::size_t market : catalog.haul_markets()) {
    const Spread spread = proofs.spread(item, market);
    for (const Side side : both_sides) {
      if (const std::optional<Opening> opening = opening_price(catalog, fresh, side, item, market))
        markets[model::index_of(side)].push_back(
            {market, *opening, side == Side::buy ? spread.least_charged : spread.most_paid});
    }
  }
  struct Way {
    std::pair<bool, double> at_first;  ///< lower is better in both
    double at_best;
    std::size_t from;
    std::size_t to;
  };
  std::vector<Way> ways;
  const std::vector<MarketSide> buyers = best_markets(markets[model::index_of(Side::sell)], Side::sell, most);
  for (const MarketSide& from : best_markets(markets[model::index_of(Side::buy)], Side::buy, most)) {
    for (const MarketSide& to : buyers) {
      if (from.market == to.market || Spread{from.at_best, to.at_best}.closed()) continue;
      ways.push_back(
          {{from.opening.is_refused || to.opening.is_refused, from.opening.price - to.opening.price},
           from.at_best - to.at_best,
           from.market,
           to.market});
    }
  }
  std::vector<Deal> deals;
  // The two orders take turns.
  while (!ways.empty() && deals.size() < most) {
    const auto best = deals.size() % 2 == 0 ? std::ranges::min_element(ways, {}, &Way::at_first)
                                            : std::ranges::min_element(ways, {}, &Way::at_best);
    deals.push_back(resale(catalog, item, best->from, best->to));
    ways.erase(best);
  }
  return deals;
}

}  // namespace ducat::lab::audit
