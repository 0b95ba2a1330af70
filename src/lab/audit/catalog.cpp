#include "lab/audit/catalog.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "model/base/text.hpp"
#include "model/rules/description.hpp"

namespace ducat::lab::audit {
namespace {

/// Whether the rule treats items differently by their names alone.
bool reads_item_names(const model::RuleDef& rule, const model::ItemDef& item) {
  if (model::traits_of(rule).ignores_item_names) return false;
  return rule.scope == model::Scope::item || (rule.scope == model::Scope::family && item.family.empty());
}

}  // namespace

Catalog::Catalog(const model::Config& config)
    : config_(config), rules_of_item_(config.items.size()), all_outlets_(config) {
  for (std::size_t item = 0; item < config.items.size(); ++item) item_named_[config.items[item].name] = item;
  for (std::size_t rule = 0; rule < config.rules.size(); ++rule) {
    covers_.push_back(model::select_items(config, config.rules[rule].covers));
    for (std::size_t item = 0; item < config.items.size(); ++item) {
      if (covers(rule, item)) rules_of_item_[item].push_back(rule);
    }
  }
  std::set<std::string_view> with_vendors;
  for (const model::VendorDef& vendor : config.vendors) with_vendors.insert(vendor.market);
  std::map<std::tuple<std::vector<bool>, std::vector<bool>, double>, int> seen;
  for (const model::MarketDef& market : config.markets) {
    std::vector<bool>& applies = applies_.emplace_back();
    for (const model::RuleDef& rule : config.rules) {
      applies.push_back(rule.markets.empty() ||
                        std::count(rule.markets.begin(), rule.markets.end(), market.name) > 0);
    }
    stocks_.push_back(model::select_items(config, market.trades));
    const int alike =
        with_vendors.contains(market.name) ? 1 : ++seen[{applies, stocks_.back(), market.influence_per_coin}];
    if (alike == 1) distinct_markets_.push_back(stocks_.size() - 1);
    if (alike <= 2) haul_markets_.push_back(stocks_.size() - 1);
  }
  if (!config.vendors.empty()) choose_outlets();
}

std::set<std::string> Catalog::currencies_paid() const {
  std::set<std::string> paid;
  for (std::size_t index = 0; index < config_.items.size(); ++index) {
    if (item(index).sell_price) paid.insert(item(index).currency);
    for (const Outlet& outlet : all_outlets_.at_vendors(index, Side::sell)) paid.insert(currency(outlet));
  }
  return paid;
}

void Catalog::choose_outlets() {
  const std::set<std::string> paid = currencies_paid();
  std::set<std::string_view> crafted;
  for (const model::RecipeDef& recipe : config_.recipes) {
    for (const auto& [name, units] : recipe.outputs) crafted.insert(name);
  }
  const auto can_be_paid = [&](const Outlet& outlet) {
    // A price above 0 comes to at least a coin, unless a modifier is 0.
    const bool is_free = outlet.base(item(outlet.item), Side::buy) == 0 || config_.settings.min_modifier == 0;
    return (is_free || paid.contains(currency(outlet))) &&
           std::ranges::all_of(outlet.terms().cost, [&](const auto& cost) {
             return find_item(cost.first) || paid.contains(cost.first) || crafted.contains(cost.first);
           });
  };
  at_vendors_.resize(config_.items.size());
  for (std::size_t index = 0; index < config_.items.size(); ++index) {
    for (const Side side : both_sides) {
      std::set<
          std::tuple<std::size_t, Indexes, double, bool, bool, const model::ListingTerms*, std::string_view>>
          seen;
      for (const Outlet& outlet : all_outlets_.at_vendors(index, side)) {
        if ((side == Side::buy && !can_be_paid(outlet)) ||
            !seen.emplace(outlet.market, rules_on(outlet), outlet.base(item(index), side),
                          outlet.listing != nullptr, outlet.is_second_hand(side), &outlet.terms(),
                          outlet.vendor->gate)
                 .second)
          continue;
        at_vendors_[index][model::index_of(side)].push_back(outlet);
        for (const auto& [name, units] : outlet.terms().cost) {
          if (!find_item(name) && paid.contains(name)) coins_.insert(name);
        }
      }
    }
  }
}

std::vector<Outlet> Catalog::outlets(std::size_t item, Side side, Where where) const {
  std::vector<Outlet> found;
  if (!at_vendors_.empty()) {
    for (const Outlet& outlet : at_vendors_[item][model::index_of(side)]) {
      if (!where || outlet.market == *where) found.push_back(outlet);
    }
  }
  for (const std::size_t market : where ? std::span<const std::size_t>(&*where, 1) : haul_markets_) {
    if (trades(market, item, side)) found.push_back({item, market});
  }
  return found;
}

std::vector<Outlet> Catalog::barters(Where where) const {
  std::vector<Outlet> found;
  for (const auto& sides : at_vendors_) {
    for (const Outlet& outlet : sides[model::index_of(Side::buy)]) {
      if (outlet.is_barter(Side::buy) && (!where || outlet.market == *where)) found.push_back(outlet);
    }
  }
  return found;
}

bool Catalog::has_foreign_outlet(std::size_t item) const {
  return !at_vendors_.empty() && std::ranges::any_of(at_vendors_[item], [](const auto& outlets) {
    return std::ranges::any_of(outlets, [](const Outlet& each) { return !each.terms().currency.empty(); });
  });
}

std::optional<std::size_t> Catalog::find_item(const std::string& name) const {
  const auto found = item_named_.find(name);
  return found == item_named_.end() ? std::nullopt : std::optional(found->second);
}

const std::string& Catalog::fee_currency(const model::RecipeDef& recipe) const {
  for (const model::Yield* goods : {&recipe.outputs, &recipe.inputs}) {
    for (const auto& [name, units] : *goods) {
      const std::optional<std::size_t> index = find_item(name);
      if (index && (item(*index).price || item(*index).sell_price)) return item(*index).currency;
    }
  }
  return config_.item_defaults.item.currency;
}

Indexes Catalog::rules_on(const Outlet& outlet) const {
  Indexes rules = rules_of_item_[outlet.item];
  std::erase_if(rules, [&](std::size_t rule) {
    return !applies(rule, outlet.market) || !acts_at(config_.rules[rule], outlet.vendor_name());
  });
  return rules;
}

Stand Catalog::stand(const Outlet& outlet, std::optional<double> price) const {
  return {item(outlet.item).name, config_.markets[outlet.market].name, std::string(outlet.vendor_name()),
          std::string(outlet.listing_name), price};
}

std::string Catalog::likeness(std::size_t index) const {
  const model::ItemDef& def = item(index);
  std::string key = model::text(def.currency, '\0', def.resale_window, def.for_sale ? 'y' : 'n',
                                def.allows_hauls() ? 'y' : 'n');
  for (const double number :
       {def.price.value_or(-1), def.sell_price.value_or(-1), def.min_price, def.max_price, def.min_sell_price,
        def.max_sell_price, def.par_ratio.value_or(-1)}) {
    key += model::text(std::bit_cast<std::uint64_t>(number), ' ');
  }
  for (const std::size_t market : distinct_markets_) key += stocks(market, index) ? 'y' : 'n';
  for (const Side side : both_sides) {
    for (const Outlet& outlet : all_outlets_.at_vendors(index, side)) {
      if (outlet.listing != nullptr || !outlet.listing_name.empty()) return '\0' + def.name;
      key += model::text(model::name_of(side), outlet.vendor->name, '\0');
    }
  }
  for (const std::size_t rule : rules_of_item_[index]) {
    key += model::text(rule, '\0');
    if (config_.rules[rule].scope == model::Scope::family) key += def.family;
    if (reads_item_names(config_.rules[rule], def)) key += model::text('\0', def.name);
    key += '\0';
  }
  return key;
}

std::vector<Indexes> Catalog::alike_items() const {
  std::vector<Indexes> sets;
  std::unordered_map<std::string, std::size_t> set_of;
  for (std::size_t index = 0; index < config_.items.size(); ++index) {
    const auto [entry, added] = set_of.emplace(likeness(index), sets.size());
    if (added) sets.emplace_back();
    sets[entry->second].push_back(index);
  }
  return sets;
}

bool answers_trades(const model::RuleDef& rule) { return rule.is_counter() && model::traits_of(rule).prices; }

double modifier_for(const model::Settings& settings, Side side, bool haggling) {
  if (!haggling) return std::clamp(1.0, settings.min_modifier, settings.max_modifier);
  return side == Side::buy ? settings.min_modifier : settings.max_modifier;
}

std::optional<double> unit_price(const model::Engine& engine, Side side, const Outlet& outlet,
                                 model::PlayerId player, bool haggling) {
  const double modifier = modifier_for(engine.config()->settings, side, haggling);
  return engine.exact_price(side, engine.items()[outlet.item], outlet.asker(engine, player, modifier));
}

model::Time period_after(const model::Settings& settings, model::Period period, model::Time time,
                         std::int64_t count) {
  if (period.length == 0) return time;
  const model::Periods periods = model::Periods::aligned(settings.period_anchor, period, settings.zone);
  return periods.start_of(periods.index(time) + count);
}

}  // namespace ducat::lab::audit
