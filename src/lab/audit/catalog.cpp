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

Catalog::Catalog(const model::Config& config) : config_(config), rules_of_item_(config.items.size()) {
  for (std::size_t item = 0; item < config.items.size(); ++item) item_named_[config.items[item].name] = item;
  for (std::size_t rule = 0; rule < config.rules.size(); ++rule) {
    covers_.push_back(model::select_items(config, config.rules[rule].covers));
    for (std::size_t item = 0; item < config.items.size(); ++item) {
      if (covers(rule, item)) rules_of_item_[item].push_back(rule);
    }
  }
  std::map<std::tuple<std::vector<bool>, std::vector<bool>, double>, int> seen;
  for (const model::MarketDef& market : config.markets) {
    std::vector<bool>& applies = applies_.emplace_back();
    for (const model::RuleDef& rule : config.rules) {
      applies.push_back(rule.markets.empty() ||
                        std::count(rule.markets.begin(), rule.markets.end(), market.name) > 0);
    }
    stocks_.push_back(model::select_items(config, market.trades));
    const int alike = ++seen[{applies, stocks_.back(), market.influence_per_coin}];
    if (alike == 1) distinct_markets_.push_back(stocks_.size() - 1);
    if (alike <= 2) haul_markets_.push_back(stocks_.size() - 1);
  }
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

Indexes Catalog::rules_on(std::size_t item, std::size_t market) const {
  Indexes rules = rules_of_item_[item];
  std::erase_if(rules, [&](std::size_t rule) { return !applies(rule, market); });
  return rules;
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

std::optional<double> unit_price(const model::Engine& engine, Side side, std::size_t item, std::size_t market,
                                 model::PlayerId player, bool haggling) {
  const double modifier = modifier_for(engine.config()->settings, side, haggling);
  return engine.exact_price(side, engine.items()[item], {player, engine.markets()[market], modifier});
}

model::Time period_after(const model::Settings& settings, model::Span length, model::Time time,
                         std::int64_t count) {
  if (length == 0) return time;
  return settings.period_anchor +
         (model::floor_divide(time - settings.period_anchor, length) + count) * length;
}

}  // namespace ducat::lab::audit
