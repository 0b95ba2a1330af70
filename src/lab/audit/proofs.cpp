#include "lab/audit/proofs.hpp"

#include <cmath>

#include "model/base/text.hpp"

namespace ducat::lab::audit {
namespace {

/// The item's bounds scale with a listing's price.
std::pair<double, double> bounds_at(const model::Config& config, const Outlet& outlet, Side side) {
  const model::ItemDef& def = config.items[outlet.item];
  const auto [low, high] = side == Side::buy ? std::pair(def.min_price, def.max_price)
                                             : std::pair(def.min_sell_price, def.max_sell_price);
  const auto scaled = [](double least, double most, double scale) {
    return std::pair(least * scale, std::isinf(most) ? most : most * scale);
  };
  if (outlet.listing == nullptr) return scaled(low, high, outlet.markup(side));
  const double own = Outlet{}.base(def, side);
  const double base = outlet.base(def, side);
  return own > 0 ? scaled(low, high, base / own)
                 : scaled(config.item_defaults.min_ratio, config.item_defaults.max_ratio, base);
}

}  // namespace

Proofs::Proofs(const Catalog& catalog) : catalog_(catalog) {
  for (const model::RuleDef& rule : catalog.config().rules)
    range_of_rule_.push_back(model::widest_range(rule));
  const auto add_floors = [&](Where where) {
    floors_.try_emplace(where, catalog, where,
                        [&](const Outlet& outlet, Side side) { return best_price(outlet, side); });
  };
  add_floors(std::nullopt);
  for (const std::size_t market : catalog.distinct_markets()) add_floors(market);
}

/// A lot only ever moves a price against the player, and so does rounding, so neither is counted.
double Proofs::best_price(const Outlet& outlet, Side side, bool haggling) const {
  const model::Config& config = catalog_.config();
  const model::ItemDef& def = catalog_.item(outlet.item);
  const bool buying = side == Side::buy;
  long double multiplier = 1;
  long double addition = 0;
  const auto take = [&](const model::RuleRange& range) {
    multiplier *= buying ? range.low : range.high;
    addition += buying ? range.least_added : range.most_added;
  };
  for (const std::size_t rule : catalog_.rules_on(outlet)) {
    if (model::includes(config.rules[rule].side, side)) take(range_of_rule_[rule]);
  }
  if (outlet.terms().response.shape != model::Response::Shape::none)
    take(model::widest_range(outlet.terms().stock_rule()));
  const double base = outlet.base(def, side);
  const long double unbounded = (base == 0 ? 0 : base * multiplier) + addition;
  double price = buying ? 0 : model::infinity;
  if (std::abs(unbounded) < 1e300) price = static_cast<double>(unbounded);
  const auto [low, high] = bounds_at(config, outlet, side);
  price = std::clamp(price, low, high);
  const double modifier = modifier_for(config.settings, side, haggling);
  price = modifier == 0 ? 0 : price * modifier;
  if (!def.par_ratio || !def.price || !outlet.terms().currency.empty() || outlet.is_barter(side))
    return price;
  const double par = *def.price * *def.par_ratio;
  return buying ? std::max(price, par) : std::min(price, par);
}

Spreads Proofs::spreads(std::size_t item, Where where, bool haggling) const {
  return spreads_of(catalog_, item, where,
                    [&](const Outlet& outlet, Side side) { return best_price(outlet, side, haggling); });
}

bool Proofs::is_closed(std::size_t item, Where where, bool haggling) const {
  return std::ranges::all_of(spreads(item, where, haggling),
                             [](const auto& each) { return each.second.closed(); });
}

bool Proofs::resale_is_safe(std::size_t item, Where where) const {
  const model::ItemDef& def = catalog_.item(item);
  const bool has_one_ledger = where || !def.allows_hauls() || catalog_.config().markets.size() == 1;
  return (def.resale_window == model::forever && has_one_ledger) || is_closed(item, where);
}

std::vector<std::string> Proofs::open_currencies(std::size_t item, Where where) const {
  std::vector<std::string> open;
  if (!floors(where).has(item)) return open;
  for (const auto& [currency, spread] : spreads(item, where)) {
    if (!Spread{floors(where).of({item, currency}), spread.most_paid}.closed()) open.push_back(currency);
  }
  return open;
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
  Spreads paid = spreads(item, std::nullopt);
  std::erase_if(paid, [](const auto& each) { return each.second.most_paid == 0; });
  if (paid.empty()) return "no shop pays anything for it";
  const auto& [currency, prices] = *paid.begin();
  const double floor = floors(std::nullopt).of({item, currency});
  if (paid.size() == 1 && std::isinf(std::min(prices.least_charged, floor))) {
    return catalog_.all_outlets().at_vendors(item, Side::buy).empty()
               ? "no shop sells it, or all that it can be made from"
               : "vendors ask for something that no shop hands out";
  }
  if (!is_safe(item, std::nullopt)) return "no loop pays within one market, though a haul may";
  if (!is_closed(item, std::nullopt)) return "the guard: shops never pay more for it than they charged";
  const bool crafted = floor < prices.least_charged;
  if (paid.size() > 1 || (crafted && floors(std::nullopt).crosses_currencies({item, currency})))
    return "no way round the currencies gains by selling it";
  if (def.par_ratio && def.price && !crafted && currency == def.currency) {
    return model::text("par: no shop charges less than ", model::rough(*def.price * *def.par_ratio),
                       " or pays more");
  }
  return model::text("no shop pays more than ", model::rough(prices.most_paid), ", and it costs at least ",
                     model::rough(std::min(prices.least_charged, floor)), crafted ? " to buy or craft" : "");
}

}  // namespace ducat::lab::audit
