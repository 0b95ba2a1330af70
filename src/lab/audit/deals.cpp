#include "lab/audit/deals.hpp"

#include <numeric>

namespace ducat::lab::audit {
namespace {

/// The two markets with the lowest values.
Indexes lowest_two(const std::vector<double>& values) {
  Indexes markets(values.size());
  std::iota(markets.begin(), markets.end(), 0);
  std::partial_sort(markets.begin(), markets.begin() + 2, markets.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(values[a], a) < std::pair(values[b], b);
  });
  markets.resize(2);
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

Deal resale(std::size_t item, std::size_t from, std::size_t to) {
  Deal deal;
  deal.parcels[model::index_of(Side::buy)].push_back({item, from});
  deal.parcels[model::index_of(Side::sell)].push_back({item, to});
  return deal;
}

std::optional<double> opening_price(const Catalog& catalog, const model::Engine& fresh, Side side,
                                    std::size_t item, std::size_t market) {
  if (!catalog.trades(market, item, side)) return std::nullopt;
  const std::optional<double> price = unit_price(fresh, side, item, market);
  return price ? price : catalog.item(item).base(side);
}

std::vector<Deal> hauls_of(std::size_t item, const Catalog& catalog, const Proofs& proofs,
                           const model::Engine& fresh) {
  const std::size_t markets = catalog.config().markets.size();
  std::vector<Deal> deals;
  if (markets < 2 || proofs.resale_is_safe(item, std::nullopt)) return deals;
  std::vector<Spread> at_opening;
  std::vector<Spread> at_best;
  for (std::size_t market = 0; market < markets; ++market) {
    at_opening.push_back({opening_price(catalog, fresh, Side::buy, item, market).value_or(model::infinity),
                          opening_price(catalog, fresh, Side::sell, item, market).value_or(0)});
    at_best.push_back(proofs.spread(item, market));
  }
  for (const std::vector<Spread>* prices : {&at_opening, &at_best}) {
    std::vector<double> charged;
    std::vector<double> minus_paid;
    for (const Spread& spread : *prices) {
      charged.push_back(spread.least_charged);
      minus_paid.push_back(-spread.most_paid);
    }
    std::optional<Deal> best;
    double best_margin = -model::infinity;
    for (const std::size_t from : lowest_two(charged)) {
      for (const std::size_t to : lowest_two(minus_paid)) {
        const double margin = -minus_paid[to] - charged[from];
        if (from == to || Spread{at_best[from].least_charged, at_best[to].most_paid}.closed()) continue;
        if (margin > best_margin) {
          best = resale(item, from, to);
          best_margin = margin;
        }
      }
    }
    if (best && (deals.empty() || deals[0].parcels != best->parcels)) deals.push_back(*best);
  }
  return deals;
}

}  // namespace ducat::lab::audit
