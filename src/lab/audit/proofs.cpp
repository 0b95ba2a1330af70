#include "lab/audit/proofs.hpp"

#include <cmath>

#include "model/base/text.hpp"

namespace ducat::lab::audit {

Proofs::Proofs(const Catalog& catalog) : catalog_(catalog) {
  for (const model::RuleDef& rule : catalog.config().rules)
    range_of_rule_.push_back(model::widest_range(rule));
  const auto add_floors = [&](Where where) {
    floors_.try_emplace(where, catalog, [&](std::size_t item) { return spread(item, where); });
  };
  add_floors(std::nullopt);
  for (const std::size_t market : catalog.distinct_markets()) add_floors(market);
}

/// A lot only ever moves a price against the player, and so does rounding, so neither is counted.
double Proofs::extreme_price(std::size_t item, std::size_t market, Side side, bool haggling) const {
  const model::Config& config = catalog_.config();
  const model::ItemDef& def = catalog_.item(item);
  const bool buying = side == Side::buy;
  long double multiplier = 1;
  long double addition = 0;
  for (const std::size_t rule : catalog_.rules_on(item, market)) {
    if (!model::includes(config.rules[rule].side, side)) continue;
    const model::RuleRange& range = range_of_rule_[rule];
    multiplier *= buying ? range.low : range.high;
    addition += buying ? range.least_added : range.most_added;
  }
  const double base = def.base(side).value_or(0);
  const long double unbounded = (base == 0 ? 0 : base * multiplier) + addition;
  double price = buying ? 0 : model::infinity;
  if (std::abs(unbounded) < 1e300) price = static_cast<double>(unbounded);
  price = buying ? std::clamp(price, def.min_price, def.max_price)
                 : std::clamp(price, def.min_sell_price, def.max_sell_price);
  const double modifier = modifier_for(config.settings, side, haggling);
  price = modifier == 0 ? 0 : price * modifier;
  if (!def.par_ratio || !def.price) return price;
  const double par = *def.price * *def.par_ratio;
  return buying ? std::max(price, par) : std::min(price, par);
}

Spread Proofs::spread(std::size_t item, Where where, bool haggling) const {
  Spread spread;
  for (const std::size_t market : where ? Indexes{*where} : catalog_.distinct_markets()) {
    if (catalog_.trades(market, item, Side::buy)) {
      spread.least_charged = std::min(spread.least_charged, extreme_price(item, market, Side::buy, haggling));
    }
    if (catalog_.trades(market, item, Side::sell)) {
      spread.most_paid = std::max(spread.most_paid, extreme_price(item, market, Side::sell, haggling));
    }
  }
  return spread;
}

bool Proofs::resale_is_safe(std::size_t item, Where where) const {
  const model::ItemDef& def = catalog_.item(item);
  const bool has_one_ledger = where || !def.allows_hauls() || catalog_.config().markets.size() == 1;
  return (def.resale_window == model::forever && has_one_ledger) || spread(item, where).closed();
}

bool Proofs::crafting_is_safe(std::size_t item, Where where) const {
  const double floor = floors(where).of(item);
  return std::isinf(floor) || Spread{floor, spread(item, where).most_paid}.closed();
}

std::vector<Where> Proofs::places_guarded(std::size_t item) const {
  std::vector<Where> places(catalog_.distinct_markets().begin(), catalog_.distinct_markets().end());
  if (!catalog_.item(item).allows_hauls()) places.emplace_back();
  return places;
}

std::optional<std::string> Proofs::reason(std::size_t item) const {
  const Indexes& markets = catalog_.distinct_markets();
  if (!std::all_of(markets.begin(), markets.end(),
                   [&](std::size_t market) { return is_safe(item, market); })) {
    return std::nullopt;
  }
  const model::ItemDef& def = catalog_.item(item);
  const Spread prices = spread(item, std::nullopt);
  const double floor = floors(std::nullopt).of(item);
  if (prices.most_paid == 0) return "no shop pays anything for it";
  if (std::isinf(std::min(prices.least_charged, floor)))
    return "no shop sells it, or all that it can be made from";
  if (!is_safe(item, std::nullopt)) return "no loop pays within one market, though a haul may";
  if (!prices.closed()) return "the guard: shops never pay more for it than they charged";
  const bool crafted = floor < prices.least_charged;
  if (crafted && floors(std::nullopt).crosses_currencies(item))
    return "no way round the currencies gains by selling it";
  if (def.par_ratio && def.price && !crafted) {
    return model::text("par: no shop charges less than ", model::rough(*def.price * *def.par_ratio),
                       " or pays more");
  }
  return model::text("no shop pays more than ", model::rough(prices.most_paid), ", and it costs at least ",
                     model::rough(std::min(prices.least_charged, floor)), crafted ? " to buy or craft" : "");
}

}  // namespace ducat::lab::audit
