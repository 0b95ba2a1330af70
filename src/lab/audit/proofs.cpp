#include "lab/audit/proofs.hpp"

#include <cmath>

#include "model/base/text.hpp"

namespace ducat::lab::audit {
namespace {

/// The floor of what no shop sells. Any floor above `out_of_reach` derives from it, and so could be as high
/// as we like.
constexpr double priceless = 1e60;
constexpr double out_of_reach = 1e40;
/// Floors that still fall after this many rounds belong to recipes that multiply goods.
constexpr int settling_rounds = 400;

struct Conversion {
  struct Good {
    double* floor;
    double units;
    double share;  ///< of an output: its part of the recipe's cost, before scaling
  };
  std::vector<Good> inputs;
  std::vector<Good> outputs;
  double cost = 0;

  /// Lowers the outputs' floors until crafting gains nothing. Returns whether it had to.
  bool settle(bool give_up) const {
    double spent = cost;
    double made = 0;
    double shares = 0;
    for (const Good& input : inputs) spent += *input.floor * input.units;
    for (const Good& output : outputs) {
      made += *output.floor * output.units;
      shares += output.share * output.units;
    }
    if (made <= spent * (1 + 1e-13)) return false;
    for (const Good& output : outputs) {
      *output.floor = give_up ? 0 : std::min(*output.floor, spent * (output.share / shares));
    }
    return true;
  }
};

}  // namespace

model::Yield net_yield(const model::RecipeDef& recipe) {
  model::Yield net = recipe.outputs;
  for (const auto& [name, units] : recipe.inputs) net[name] -= units;
  std::erase_if(net, [](const auto& entry) { return entry.second == 0; });
  return net;
}

Proofs::Proofs(const Catalog& catalog) : catalog_(catalog) {
  for (const model::RuleDef& rule : catalog.config().rules)
    range_of_rule_.push_back(model::widest_range(rule));
  for (const model::RecipeDef& recipe : catalog.config().recipes) {
    for (const auto& [name, units] : recipe.outputs) {
      if (const auto item = catalog.find_item(name)) currencies_.insert(catalog.item(*item).currency);
    }
  }
  for (const std::string& currency : currencies_) find_crossings(currency);
  floors_[std::nullopt] = crafting_floors(std::nullopt);
  for (const std::size_t market : catalog.distinct_markets()) floors_[market] = crafting_floors(market);
}

/// The window only ever moves a price against the player, and so does rounding, so neither is counted.
double Proofs::extreme_price(std::size_t item, std::size_t market, Side side) const {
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
  const double modifier = modifier_for(config.settings, side, true);
  price = modifier == 0 ? 0 : price * modifier;
  if (!def.par_ratio || !def.price) return price;
  const double par = *def.price * *def.par_ratio;
  return buying ? std::max(price, par) : std::min(price, par);
}

Spread Proofs::spread(std::size_t item, Where where) const {
  Spread spread;
  for (const std::size_t market : where ? Indexes{*where} : catalog_.distinct_markets()) {
    if (catalog_.trades(market, item, Side::buy)) {
      spread.least_charged = std::min(spread.least_charged, extreme_price(item, market, Side::buy));
    }
    if (catalog_.trades(market, item, Side::sell)) {
      spread.most_paid = std::max(spread.most_paid, extreme_price(item, market, Side::sell));
    }
  }
  return spread;
}

bool Proofs::is_foreign(const std::string& name, const std::string& currency) const {
  const std::optional<std::size_t> item = catalog_.find_item(name);
  if (!item || catalog_.item(*item).currency == currency) return false;
  return catalog_.item(*item).base(Side::buy) || catalog_.item(*item).base(Side::sell);
}

void Proofs::find_crossings(const std::string& currency) {
  std::set<std::string> made;
  const auto comes_from_abroad = [&](const auto& good) {
    return good.second < 0 && (made.contains(good.first) || is_foreign(good.first, currency));
  };
  for (bool grew = true; grew;) {
    grew = false;
    for (const model::RecipeDef& recipe : catalog_.config().recipes) {
      const model::Yield net = net_yield(recipe);
      if (std::none_of(net.begin(), net.end(), comes_from_abroad)) continue;
      for (const auto& [name, units] : net) grew = (units > 0 && made.insert(name).second) || grew;
    }
  }
  for (const std::string& name : made) {
    const std::optional<std::size_t> item = catalog_.find_item(name);
    if (item && catalog_.item(*item).currency == currency) crossing_.insert(*item);
  }
}

/// No rate between currencies is known, so whatever may be paid in another one counts as free.
Proofs::Floors Proofs::floors_in(const std::string& currency, Where where) const {
  Floors floors;
  std::vector<Conversion> conversions;
  for (const model::RecipeDef& recipe : catalog_.config().recipes) {
    Conversion& conversion = conversions.emplace_back();
    conversion.cost = static_cast<double>(recipe.cost);
    for (const auto& [name, units] : net_yield(recipe)) {
      const std::optional<std::size_t> item = catalog_.find_item(name);
      const Spread prices = item ? spread(*item, where) : Spread{};
      double& floor = floors[name];
      floor = std::isinf(prices.least_charged) ? priceless : std::min(prices.least_charged, 1e16);
      if (is_foreign(name, currency)) {
        if (floor < priceless) floor = 0;
        conversion.cost = 0;
      }
      const double share = prices.most_paid > 0 && prices.most_paid < 1e16 ? prices.most_paid : 1;
      (units > 0 ? conversion.outputs : conversion.inputs)
          .push_back({&floor, static_cast<double>(std::abs(units)), share});
    }
  }
  bool moved = true;
  for (int round = 0; moved; ++round) {
    moved = false;
    for (const Conversion& conversion : conversions)
      moved = conversion.settle(round > settling_rounds) || moved;
  }
  return floors;
}

Proofs::Floors Proofs::crafting_floors(Where where) const {
  Floors floors;
  for (const std::string& currency : currencies_) {
    for (const auto& [name, floor] : floors_in(currency, where)) {
      const std::optional<std::size_t> item = catalog_.find_item(name);
      if (item && catalog_.item(*item).currency == currency) floors[name] = floor;
    }
  }
  return floors;
}

Spread Proofs::spread_with_crafting(std::size_t item, Where where) const {
  Spread prices = spread(item, where);
  const Floors& floors = floors_.at(where);
  const auto floor = floors.find(catalog_.item(item).name);
  if (floor != floors.end() && floor->second < out_of_reach) prices.least_charged = floor->second;
  return prices;
}

bool Proofs::is_safe(std::size_t item, Where where) const {
  return spread_with_crafting(item, where).closed();
}

std::optional<std::string> Proofs::reason(std::size_t item) const {
  const Indexes& markets = catalog_.distinct_markets();
  if (!std::all_of(markets.begin(), markets.end(),
                   [&](std::size_t market) { return is_safe(item, market); })) {
    return std::nullopt;
  }
  const model::ItemDef& def = catalog_.item(item);
  const Spread prices = spread_with_crafting(item, std::nullopt);
  const bool crafted = prices.least_charged < spread(item, std::nullopt).least_charged;
  if (prices.most_paid == 0) return "no shop pays anything for it";
  if (std::isinf(prices.least_charged)) return "no shop sells it, or all that it can be made from";
  if (!prices.closed()) return "no market ever pays more for it than it costs there, though a haul may pay";
  if (def.par_ratio && def.price && !crafted) {
    return model::text("par: no shop charges less than ", model::rough(*def.price * *def.par_ratio),
                       " or pays more");
  }
  return model::text("no shop pays more than ", model::rough(prices.most_paid), ", and it costs at least ",
                     model::rough(prices.least_charged), crafted ? " to buy or craft" : "");
}

}  // namespace ducat::lab::audit
