#include "lab/audit/excerpt.hpp"

#include "model/spec/travel.hpp"

namespace ducat::lab::audit {
namespace {

constexpr std::size_t most_pumps = 8;

/// The value's place in the list, to which it is added if it is new.
template <class Value>
std::size_t place_in(std::vector<Value>& list, const Value& value) {
  const auto place = static_cast<std::size_t>(std::find(list.begin(), list.end(), value) - list.begin());
  if (place == list.size()) list.push_back(value);
  return place;
}

/// Two, in case one is the item that is to be pumped.
template <class Rank>
Indexes best_two(const Indexes& items, Rank rank) {
  std::vector<std::pair<decltype(rank(0)), std::size_t>> ranked;
  for (const std::size_t item : items) ranked.emplace_back(rank(item), item);
  std::sort(ranked.begin(), ranked.end());
  Indexes best;
  for (std::size_t i = 0; i < ranked.size() && i < 2; ++i) best.push_back(ranked[i].second);
  return best;
}

}  // namespace

Excerpts::Excerpts(const Catalog& catalog, model::Time start)
    : catalog_(catalog), start_(start), travel_(model::travel_costs(catalog.config())) {
  for (std::size_t item = 0; item < catalog.config().items.size(); ++item) {
    every_item_.push_back(item);
    if (!catalog.item(item).family.empty()) families_[catalog.item(item).family].push_back(item);
  }
  const model::Config& config = catalog.config();
  for (const model::RuleDef& rule : config.rules) {
    if (rule.measure != model::Measure::price && rule.measure != model::Measure::index) continue;
    const bool is_index = rule.measure == model::Measure::index;
    const Indexes items = config.items_in(is_index ? config.basket : model::Selector{false, {rule.item}});
    if (!items.empty()) place_in(measured_items_, items[0]);
    if (!items.empty() && is_index) basket_item_ = items[0];
  }
}

const std::array<Indexes, 3>& Excerpts::ranked_pumps(std::size_t rule, std::size_t item, std::size_t market) {
  const auto& rules = catalog_.config().rules;
  const bool by_family = rules[rule].scope == model::Scope::family;
  const model::ItemDef& target = catalog_.item(item);
  const auto [entry, added] =
      ranked_.try_emplace({rule, market, by_family ? target.family : "", target.currency});
  if (!added) return entry->second;

  Indexes sharing = by_family ? families_[target.family] : every_item_;
  std::erase_if(sharing, [&](std::size_t other) {
    return !catalog_.covers(rule, other) || !catalog_.trades(market, other, Side::buy) ||
           catalog_.item(other).currency != target.currency;
  });
  const auto price = [&](std::size_t other) { return catalog_.item(other).worth(); };
  const auto hindrances = [&](std::size_t other) {
    const Indexes on = catalog_.rules_on({other, market});
    return std::count_if(on.begin(), on.end(), [&](std::size_t each) { return rules[each].is_counter(); }) +
           (catalog_.item(other).sell_price ? 0 : 1000);
  };
  const auto share_lost = [&](std::size_t other) {
    return price(other) == 0 ? model::infinity
                             : 1 - catalog_.item(other).sell_price.value_or(0) / price(other);
  };
  entry->second = {
      best_two(sharing, [&](std::size_t other) { return std::pair(price(other), hindrances(other)); }),
      best_two(sharing, [&](std::size_t other) { return std::pair(hindrances(other), price(other)); }),
      // Under `per_value` a coin moves the counter as far whatever it buys, so the dearest takes fewest
      // units.
      best_two(sharing, [&](std::size_t other) { return std::pair(share_lost(other), -price(other)); })};
  return entry->second;
}

std::optional<std::size_t> Excerpts::neighbour_of(const Parcel& parcel) const {
  std::optional<std::size_t> nearest;
  for (std::size_t market = 0; market < catalog_.config().markets.size(); ++market) {
    if (market == parcel.market || !catalog_.trades(market, parcel.item, Side::buy)) continue;
    if (!nearest || travel_[market][parcel.market] < travel_[*nearest][parcel.market]) nearest = market;
  }
  return nearest;
}

std::vector<Parcel> Excerpts::pumps_for(const Deal& deal) {
  std::vector<Parcel> parcels = deal.all();
  std::reverse(parcels.begin(), parcels.end());  // what is sold matters most
  std::vector<Parcel> pumps;
  const auto is_dealt = [&](std::size_t item, std::size_t market) {
    return std::any_of(parcels.begin(), parcels.end(),
                       [&](const Parcel& parcel) { return parcel.item == item && parcel.market == market; });
  };
  for (const Parcel& parcel : parcels) {
    for (const std::size_t rule : catalog_.rules_on(parcel)) {
      const model::RuleDef& def = catalog_.config().rules[rule];
      if (!answers_trades(def) || !def.vendors.empty()) continue;
      Indexes markets{parcel.market};
      // Lots that are kept for each market let the item pump itself from another.
      const auto neighbour = def.global || def.spill > 0 ? neighbour_of(parcel) : std::nullopt;
      if (neighbour && !is_dealt(parcel.item, *neighbour)) {
        markets.push_back(*neighbour);
        place_in(pumps, {{parcel.item, *neighbour}});
      }
      if (def.scope == model::Scope::item) continue;
      for (const std::size_t market : markets) {
        for (const Indexes& best : ranked_pumps(rule, parcel.item, market)) {
          const auto pump = std::find_if(best.begin(), best.end(),
                                         [&](std::size_t item) { return !is_dealt(item, market); });
          if (pump != best.end()) place_in(pumps, {{*pump, market}});
        }
      }
    }
  }
  pumps.resize(std::min(pumps.size(), most_pumps));
  return pumps;
}

/// With all their listings of the items, since those decide which one a line gets.
void Excerpts::add_vendors(const Deal& deal, model::Config& config) const {
  for (const Parcel& parcel : deal.all()) {
    const model::VendorDef* const vendor = parcel.vendor;
    if (vendor == nullptr || model::find_named(config.vendors, vendor->name) != nullptr) continue;
    config.vendors.push_back({vendor->name, vendor->market, vendor->buys, vendor->markup, vendor->resells,
                              vendor->gate, vendor->sells});
    for (const model::ListingDef& listing : vendor->listings) {
      if (model::find_named(config.items, listing.item) != nullptr)
        config.vendors.back().listings.push_back(listing);
    }
  }
}

void Excerpts::add_rules(const Indexes& items, const Indexes& markets, model::Config& config) const {
  const model::Config& whole = catalog_.config();
  for (std::size_t rule = 0; rule < whole.rules.size(); ++rule) {
    model::Selector covered{.everything = false};
    std::vector<std::string> applied;
    for (const std::size_t item : items) {
      if (catalog_.covers(rule, item)) covered.items.push_back(whole.items[item].name);
    }
    for (const std::size_t market : markets) {
      if (catalog_.applies(rule, market)) applied.push_back(whole.markets[market].name);
    }
    std::vector<std::string> vendors = whole.rules[rule].vendors;
    std::erase_if(
        vendors, [&](const std::string& name) { return model::find_named(config.vendors, name) == nullptr; });
    if (covered.items.empty() || applied.empty() || vendors.empty() != whole.rules[rule].vendors.empty())
      continue;
    model::RuleDef& copy = config.rules.emplace_back(whole.rules[rule]);
    copy.covers = std::move(covered);
    copy.markets = std::move(applied);
    copy.vendors = std::move(vendors);
  }
}

void Excerpts::add_markets(const Indexes& items, const Indexes& markets, model::Config& config) const {
  const model::Config& whole = catalog_.config();
  for (const std::size_t market : markets) {
    model::Selector stocked{.everything = false};
    for (const std::size_t item : items) {
      if (catalog_.stocks(market, item)) stocked.items.push_back(whole.items[item].name);
    }
    config.markets.push_back({whole.markets[market].name, stocked, whole.markets[market].influence_per_coin});
  }
  // Spill-over follows the cheapest way, which may lead through places that are left out.
  for (const std::size_t from : markets) {
    for (const std::size_t to : markets) {
      if (from == to || travel_[from][to] == model::infinity) continue;
      config.routes.push_back({whole.markets[from].name, whole.markets[to].name, travel_[from][to], true});
    }
  }
}

Excerpt Excerpts::of(const Deal& deal) {
  const model::Config& whole = catalog_.config();
  Excerpt excerpt{{.settings = whole.settings, .segments = whole.segments}, deal, pumps_for(deal)};
  excerpt.config.settings.start = start_;
  excerpt.config.item_defaults = whole.item_defaults;
  Indexes items;
  Indexes markets;
  const auto renumber = [&](Parcel& parcel) {
    parcel.item = place_in(items, parcel.item);
    parcel.market = place_in(markets, parcel.market);
  };
  for (std::vector<Parcel>* parcels : {&excerpt.deal.parcels[0], &excerpt.deal.parcels[1], &excerpt.pumps})
    std::ranges::for_each(*parcels, renumber);
  for (Craft& craft : excerpt.deal.crafts) {
    if (craft.recipe == nullptr) renumber(craft.barter);
  }
  excerpt.config.basket = {.everything = false};
  for (const std::size_t item : measured_items_) {
    place_in(items, item);
    if (item == basket_item_) excerpt.config.basket.items = {whole.items[item].name};
  }
  for (const std::size_t item : items) excerpt.config.items.push_back(whole.items[item]);
  add_vendors(deal, excerpt.config);
  add_rules(items, markets, excerpt.config);
  add_markets(items, markets, excerpt.config);
  return excerpt;
}

}  // namespace ducat::lab::audit
