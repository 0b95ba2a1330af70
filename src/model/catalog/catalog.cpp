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
  const bool is_simple =
      rule.pricing() == CounterRule::Pricing::linear && !rule.limits(side) && rule.unconditional();
  const bool is_nearby = !ref.global && ref.scope != Scope::all;
  (is_simple && ref.per_player ? plan.personal
   : is_simple && is_nearby    ? plan.plain
                               : plan.conditional_counters)
      .push_back(ref);
}

ListedPrices prices_of(const ItemDef& def, Side side) {
  const bool buys = side == Side::buy;
  // Finite bounds make every price finite, whatever the rules do.
  return {
      .base = *def.base(side),
      .low = math::clamp(buys ? def.min_price : def.min_sell_price, 0, 1e300),
      .high = math::clamp(buys ? def.max_price : def.max_sell_price, 0, 1e300),
      .par = def.price && def.par_ratio ? math::at_most(*def.price * *def.par_ratio, 1e300) : no_limit(side)};
}

}  // namespace

/// The rows of one selector on one side.
struct Catalog::Assortment {
  struct PlanClass {
    std::uint32_t item_class;
    Traits traits;
    const ItemDef* example;
    std::size_t listings = 0;
  };

  const Selector* selector;
  ListingRows rows;
  std::vector<PlanClass> classes;
  std::map<std::vector<bool>, const Plan* const*> plans;  ///< by the rules that act
};

Catalog::Catalog(const World& world, const Coverage& coverage, const RuleSet& rules) {
  const Config& config = world.config;
  for (const ItemDef& item : config.items) {
    if (std::find(currencies_.begin(), currencies_.end(), item.currency) == currencies_.end())
      currencies_.push_back(item.currency);
  }
  std::array<std::vector<Assortment>, 2> assortments;
  for (std::size_t market = 0; market < config.markets.size(); ++market) {
    for (const Side side : {Side::buy, Side::sell}) {
      const Selector& selector = config.markets[market].trades;
      std::vector<Assortment>& known = assortments[index_of(side)];
      const auto found = std::find_if(known.begin(), known.end(),
                                      [&](const Assortment& each) { return *each.selector == selector; });
      Assortment& assortment =
          found != known.end() ? *found : known.emplace_back(list(world, coverage, selector, side));
      const auto [plans, is_new] = assortment.plans.try_emplace(coverage.acting_in(market));
      if (is_new) {
        std::vector<const Plan*>& made = plan_lists_.emplace_back();
        for (const auto& [item_class, traits, example, listings] : assortment.classes) {
          made.push_back(&plan_for(rules, coverage.rules_of(item_class, market), traits, side));
          if (made.back()->counters.size() <= limits::counters_per_item || fault_) continue;
          fault_ = failure(Code::bad_config, config.source.file_name, ": ", made.back()->counters.size(),
                           " counter rules cover ", example->name, ", and the limit is ",
                           limits::counters_per_item);
        }
        plans->second = made.data();
      }
      const auto usual = std::ranges::max_element(assortment.classes, {}, &Assortment::PlanClass::listings);
      wares_.push_back(
          {assortment.rows, plans->second,
           assortment.classes.empty() ? nullptr : plans->second[usual - assortment.classes.begin()]});
    }
  }
}

Catalog::Assortment Catalog::list(const World& world, const Coverage& coverage, const Selector& selector,
                                  Side side) {
  Assortment assortment{&selector};
  std::map<std::pair<std::uint32_t, Traits>, std::uint32_t> class_numbers;
  std::vector<ListingTable::Row> listings;
  for (const std::size_t place : coverage.select(selector)) {
    const ItemDef& def = world.config.items[place];
    if (!def.base(side)) continue;
    const auto currency =
        std::find(currencies_.begin(), currencies_.end(), def.currency) - currencies_.begin();
    const Traits traits{!def.family.empty(), GuardTerms::of(def, world.config.settings),
                        static_cast<std::uint32_t>(currency)};
    const auto [number, is_new] =
        class_numbers.try_emplace({coverage.class_of(place), traits}, class_numbers.size());
    if (is_new) assortment.classes.push_back({coverage.class_of(place), traits, &def});
    listings.emplace_back(
        Listing{world.items[place], world.names[Kind::family].find(def.family), number->second},
        prices_of(def, side));
    ++assortment.classes[number->second].listings;
  }
  assortment.rows = tables_.emplace_back(listings, world.names[Kind::item].last() + 1).rows();
  return assortment;
}

const Plan& Catalog::plan_for(const RuleSet& rules, const Coverage::Places& places, Traits traits,
                              Side side) {
  const auto [entry, is_new] = plans_.try_emplace({side, traits, places});
  Plan& plan = entry->second;
  if (!is_new) return plan;
  plan.guard = traits.guard;
  plan.currency = traits.currency;
  std::vector<const Rule*> common;
  for (const std::uint32_t place : places) {
    const auto& [rule, tally] = rules.entries[place];
    plan.rules.push_back(rule.get());
    if (rule->def().is_counter()) {
      add_counter(plan, side, rules.by_edition(rule->identity().edition)->ref(traits.has_family));
      if (tally) add_counter(plan, side, rules.by_edition(tally->identity().edition)->ref(traits.has_family));
    } else if (includes(rule->def().side, side)) {
      (rule->unconditional() && !rule->particular() ? common : plan.conditional_rules).push_back(rule.get());
    }
  }
  std::stable_partition(plan.plain.begin(), plan.plain.end(),
                        [](const CounterRef& ref) { return ref.scope == Scope::family; });
  plan.is_plain =
      plan.personal.empty() && plan.conditional_counters.empty() && plan.conditional_rules.empty();
  const CommonEffect*& effect = common_effect_of_[common];
  if (effect == nullptr) effect = &common_effects_.emplace_back(std::move(common));
  plan.common = effect;
  return plan;
}

bool Catalog::reads_players() const {
  return std::any_of(plans_.begin(), plans_.end(), [](const auto& each) { return !each.second.is_plain; });
}

void Catalog::refresh_common_effects() {
  for (CommonEffect& each : common_effects_) each.refresh();
}

}  // namespace ducat::model
