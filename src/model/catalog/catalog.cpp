#include "model/catalog/catalog.hpp"

#include <algorithm>

#include "model/base/text.hpp"

namespace ducat::model {
namespace {

void add_counter(Plan& plan, Side side, const CounterRef& ref) {
  const CounterRule& rule = *ref.rule;
  if (rule.moves(side)) plan.moved.push_back(ref);
  if (rule.is_tally()) return;
  plan.counters.push_back(ref);
  plan.is_shared |= ref.scope == Scope::all;
  if (rule.pricing() == CounterRule::Pricing::walked) plan.max_quantity = limits::walked_quantity;
  if (!rule.prices(side) && !rule.limits(side)) return;
  const bool is_simple = rule.pricing() == CounterRule::Pricing::linear && !rule.limits(side) &&
                         rule.unconditional() && !ref.per_account;
  const bool is_nearby = !ref.global && ref.scope != Scope::all;
  (is_simple && ref.per_player ? plan.personal
   : is_simple && is_nearby    ? plan.plain
                               : plan.conditional_counters)
      .push_back(ref);
}

}  // namespace

ListedPrices prices_of(const ItemDef& def, Side side, double base) {
  const bool buys = side == Side::buy;
  // Finite bounds make every price finite, whatever the rules do.
  return {
      .base = base,
      .low = math::clamp(buys ? def.min_price : def.min_sell_price, 0, 1e300),
      .high = math::clamp(buys ? def.max_price : def.max_sell_price, 0, 1e300),
      .par = def.price && def.par_ratio ? math::at_most(*def.price * *def.par_ratio, 1e300) : no_limit(side)};
}

Catalog::Catalog(const World& world, const Coverage& coverage, const RuleSet& rules,
                 const PriceRanges& ranges, TextPool& texts)
    : world_(world), coverage_(coverage), rules_(rules), ranges_(ranges), texts_(texts) {
  for (const ItemDef& item : world.config.items) number_of_currency(item.currency);
  for (const auto& [currency, stat] : world.config.settings.wallets) number_of_currency(currency);
  for (std::size_t market = 0; market < world.config.markets.size(); ++market) {
    for (const Side side : {Side::buy, Side::sell})
      wares_.push_back(assort(world.config.markets[market].trades, side, {market}));
  }
}

std::uint32_t Catalog::number_of_currency(const std::string& name) {
  const auto place = static_cast<std::uint32_t>(std::ranges::find(currencies_, name) - currencies_.begin());
  if (place < currencies_.size()) return place;
  currencies_.push_back(name);
  currency_texts_.push_back(texts_.text(name));
  return place;
}

Catalog::Traits Catalog::traits_of(std::size_t item) {
  const ItemDef& def = world_.config.items[item];
  return {coverage_.class_of(item), !def.family.empty(), ranges_.guard_terms(world_.items[item], def),
          number_of_currency(def.currency)};
}

Catalog::Wares Catalog::assort(const Selector& selector, Side side, const Site& site, bool second_hand) {
  const auto [entry, is_first] = assortments_.try_emplace({side, second_hand, selector});
  Assortment& assortment = entry->second;
  if (is_first) assortment = list(selector, side, second_hand);
  const auto [found, is_new] =
      assortment.plans.try_emplace({coverage_.acting_in(site.market), site.vendor_rules});
  std::vector<const Plan*>& plans = found->second;
  for (std::size_t i = 0; is_new && i < assortment.classes.size(); ++i)
    plans.push_back(&plan_for(assortment.classes[i].traits, site, side, *assortment.classes[i].example));
  const auto usual = std::ranges::max_element(assortment.classes, {}, &Assortment::PlanClass::listings);
  return {assortment.rows, plans.data(),
          plans.empty() ? nullptr : plans[static_cast<std::size_t>(usual - assortment.classes.begin())]};
}

Catalog::Assortment Catalog::list(const Selector& selector, Side side, bool second_hand) {
  Assortment assortment;
  std::map<Traits, std::uint32_t> class_numbers;
  std::vector<ListingTable::Row> listings;
  for (const std::size_t place : coverage_.select(selector)) {
    const ItemDef& def = world_.config.items[place];
    const std::optional<double> base = second_hand ? def.price : def.base(side);
    if (!base) continue;
    const auto [number, is_new] = class_numbers.try_emplace(traits_of(place), class_numbers.size());
    if (is_new) assortment.classes.push_back({number->first, &def});
    listings.emplace_back(
        Listing{world_.items[place], world_.names[Kind::family].find(def.family), number->second},
        prices_of(def, side, *base));
    ++assortment.classes[number->second].listings;
  }
  assortment.rows = tables_.emplace_back(listings, world_.names[Kind::item].last() + 1).rows();
  return assortment;
}

const Plan& Catalog::plan_for(Traits traits, const Site& site, Side side, const ItemDef& example) {
  Coverage::Places places = coverage_.rules_of(std::exchange(traits.item_class, 0), site.market);
  std::erase_if(places, [&](std::uint32_t rule) {
    return !world_.config.rules[rule].vendors.empty() && !std::ranges::binary_search(site.vendor_rules, rule);
  });
  const auto [entry, is_new] = plans_.try_emplace({side, traits, places});
  Plan& plan = entry->second;
  if (is_new) fill(plan, places, traits, side);
  if (plan.counters.size() > limits::counters_per_item && !fault_) {
    fault_ = failure(Code::bad_config, world_.config.source.file_name, ": ", plan.counters.size(),
                     " counter rules cover ", example.name, ", and the limit is ", limits::counters_per_item);
  }
  return plan;
}

void Catalog::fill(Plan& plan, const Coverage::Places& places, Traits traits, Side side) {
  plan.guard = traits.guard;
  plan.currency = traits.currency;
  plan.currency_name = currency_texts_[traits.currency];
  std::vector<const Rule*> common;
  for (const std::uint32_t place : places) {
    const auto& [rule, tally] = rules_.entries[place];
    if (rule->def().type == RuleType::gate) continue;
    plan.rules.push_back(rule.get());
    if (rule->def().type == RuleType::governor && includes(rule->def().side, side))
      plan.governors.push_back(rule.get());
    if (rule->def().is_counter()) {
      add_counter(plan, side, rules_.by_edition(rule->identity().edition)->ref(traits.has_family));
      if (tally)
        add_counter(plan, side, rules_.by_edition(tally->identity().edition)->ref(traits.has_family));
    } else if (includes(rule->def().side, side)) {
      (rule->unconditional() && !rule->particular() ? common : plan.conditional_rules).push_back(rule.get());
    }
  }
  std::stable_partition(plan.plain.begin(), plan.plain.end(),
                        [](const CounterRef& ref) { return ref.scope == Scope::family; });
  plan.is_plain =
      plan.personal.empty() && plan.conditional_counters.empty() && plan.conditional_rules.empty();
  const CommonEffect*& effect = common_effect_of_[{side, common}];
  if (effect == nullptr) effect = &common_effects_.emplace_back(std::move(common), side);
  plan.common = effect;
}

bool Catalog::reads_players() const {
  return std::any_of(plans_.begin(), plans_.end(), [](const auto& each) { return !each.second.is_plain; });
}

void Catalog::refresh_common_effects() {
  for (CommonEffect& each : common_effects_) each.refresh();
}

}  // namespace ducat::model
