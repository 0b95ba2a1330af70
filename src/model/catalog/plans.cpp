#include "model/catalog/plans.hpp"

#include <algorithm>
#include <tuple>

#include "model/base/text.hpp"
#include "model/rules/sales_tally.hpp"

namespace ducat::model {
namespace {

/// Splits items into sorts, numbered from 1, until those of a sort differ in nothing that a plan holds.
class Sorter {
 public:
  explicit Sorter(const Config& config) {
    std::map<std::tuple<bool, bool, bool, Span, std::string_view>, std::uint32_t> sorts;
    for (const ItemDef& item : config.items) {
      const auto traits =
          std::tuple(item.family.empty(), item.base(Side::buy).has_value(), item.base(Side::sell).has_value(),
                     item.resale_window, std::string_view(item.currency));
      sort_of_.push_back(sorts.try_emplace(traits, sorts.size() + 1).first->second);
    }
    count_ = static_cast<std::uint32_t>(sorts.size());
  }

  void split(const std::vector<bool>& by) {
    std::vector<std::uint32_t> renumbered(2 * (std::size_t{count_} + 1));
    count_ = 0;
    for (std::size_t i = 0; i < sort_of_.size(); ++i) {
      std::uint32_t& sort = renumbered[2 * std::size_t{sort_of_[i]} + (by[i] ? 1 : 0)];
      if (sort == 0) sort = ++count_;
      sort_of_[i] = sort;
    }
  }

  const std::vector<std::uint32_t>& sort_of_item() const { return sort_of_; }
  /// An item of each sort, from sort 1 on.
  std::vector<std::size_t> examples() const {
    std::vector<std::size_t> found(count_);
    for (std::size_t i = sort_of_.size(); i-- > 0;) found[sort_of_[i] - 1] = i;
    return found;
  }

 private:
  std::vector<std::uint32_t> sort_of_;
  std::uint32_t count_;
};

std::vector<bool> rules_in_market(const Config& config, const MarketDef& market) {
  std::vector<bool> applies;
  for (const RuleDef& rule : config.rules) {
    applies.push_back(rule.markets.empty() ||
                      std::find(rule.markets.begin(), rule.markets.end(), market.name) != rule.markets.end());
  }
  return applies;
}

void add_counter(SidePlan& plan, Side side, const CounterRef& ref) {
  const CounterRule& rule = *ref.rule;
  const bool nearby = !ref.per_player && !ref.global && ref.scope != Scope::all;
  if (rule.moves(side)) {
    (!nearby || rule.spills() || rule.weighs() ? plan.moved_otherwise
     : ref.scope == Scope::item                ? plan.moved_at_item
                                               : plan.moved_at_family)
        .push_back(ref);
  }
  if (!rule.prices(side) && !rule.limits(side)) return;
  const bool simple =
      rule.pricing() == CounterRule::Pricing::linear && !rule.limits(side) && rule.unconditional();
  if (simple && nearby) {
    (ref.scope == Scope::item ? plan.at_item : plan.at_family).push_back(ref);
  } else {
    (simple && ref.per_player ? plan.at_player : plan.other_counters).push_back(ref);
    plan.has_others = true;
  }
}

}  // namespace

void CommonEffect::refresh() {
  Effect sum;
  for (const Rule* const rule : rules_) sum += rule->common_effect();
  log_.set(sum.log);
  add_.set(sum.add);
}

struct Plans::Draft {
  const Config& config;
  std::span<const std::unique_ptr<Rule>> rules;
  std::span<const std::unique_ptr<SalesTally>> tallies;
  std::vector<std::vector<bool>> covered;  ///< by rule, then item
};

Plans::Plans(const World& world, std::span<const std::unique_ptr<Rule>> rules,
             std::span<const std::unique_ptr<SalesTally>> tallies)
    : item_end_(world.names[Kind::item].last() + 1), market_end_(world.names[Kind::market].last() + 1) {
  const Config& config = world.config;
  Draft draft{config, rules, tallies, {}};
  Sorter sorter(config);
  for (const RuleDef& rule : config.rules)
    sorter.split(draft.covered.emplace_back(select_items(config, rule.covers)));
  std::vector<std::vector<bool>> listed;
  for (const MarketDef& market : config.markets)
    sorter.split(listed.emplace_back(select_items(config, market.trades)));
  list_items(world, sorter.sort_of_item());
  lay_out_shared_spots(draft);

  const std::vector<std::size_t> examples = sorter.examples();
  sorts_ = examples.size() + 1;
  table_.assign(market_end_ * sorts_, &plans_.emplace_back());
  resolved_.resize(market_end_);
  std::map<std::vector<bool>, std::vector<const Plan*>> made;
  for (std::size_t i = 0; i < config.markets.size(); ++i) {
    const MarketId market = world.names[Kind::market].find(config.markets[i].name);
    resolved_[market] = market;
    if (i == 0) resolved_[0] = market;
    auto& [applies, alike] = *made.try_emplace(rules_in_market(config, config.markets[i]), 2 * sorts_).first;
    for (std::size_t sort = 1; sort < sorts_; ++sort) {
      const std::size_t item = examples[sort - 1];
      const Plan*& plan = alike[2 * sort + (listed[i][item] ? 1 : 0)];
      if (plan == nullptr) plan = &make_plan(draft, item, applies, listed[i][item]);
      table_[market * sorts_ + sort] = plan;
    }
  }
}

[[gnu::noinline]] const Layout& Plans::layout(CounterAddress address) const {
  const bool global = address.market == 0;
  const Layout& nothing = plans_.front().local_layout;
  if (!global && resolve(address.market) == 0) return nothing;
  if (address.scope != Scope::item)
    return shared_layouts_[static_cast<std::size_t>(address.scope)][global ? 1 : 0];
  const Plan& of_item = plan(resolve(address.market), entry(address.index));
  return global ? of_item.global_layout : of_item.local_layout;
}

void Plans::list_items(const World& world, std::span<const std::uint32_t> sort_of_item) {
  entries_.resize(item_end_);
  for (std::size_t i = 0; i < world.items.size(); ++i) {
    static_assert(limits::items < 1 << 24);
    const FamilyId family = world.names[Kind::family].find(world.config.items[i].family);
    entries_[world.items[i]] = {family, sort_of_item[i] % (1 << 24),
                                (family != 0 ? family : world.items[i]) % stripe_count};
  }
  for (const Side side : {Side::buy, Side::sell}) {
    const bool buying = side == Side::buy;
    std::vector<Listing>& listings = listings_[index_of(side)];
    listings.resize(item_end_);
    for (std::size_t i = 0; i < world.items.size(); ++i) {
      const ItemDef& item = world.config.items[i];
      const double no_par = buying ? 0 : infinity;
      // Finite bounds make every price finite, whatever the rules do.
      listings[world.items[i]] = {
          .base = item.base(side).value_or(-1),
          .low = math::clamp(buying ? item.min_price : item.min_sell_price, 0, 1e300),
          .high = math::clamp(buying ? item.max_price : item.max_sell_price, 0, 1e300),
          .par = item.price && item.par_ratio ? math::at_most(*item.price * *item.par_ratio, 1e300) : no_par};
    }
  }
}

void Plans::lay_out_shared_spots(const Draft& draft) {
  const auto add = [this](CounterRule& rule) {
    const RuleDef& def = rule.def();
    if (def.per_player || def.scope == Scope::item) return;
    Layout& slots = shared_layouts_[static_cast<std::size_t>(def.scope)][def.global ? 1 : 0];
    shared_slots_[&rule] = static_cast<std::uint16_t>(slots.size());
    slots.push_back(&rule);
    widest_layout_ = std::max(widest_layout_, slots.size());
  };
  for (const auto& rule : draft.rules) {
    if (rule->def().is_counter()) add(static_cast<CounterRule&>(*rule));
  }
  for (const auto& tally : draft.tallies) {
    if (tally) add(*tally);
  }
}

void Plans::add_steady_rules(SidePlan& plan, Side side, std::span<const Rule* const> rules) {
  std::vector<const Rule*> common;
  for (const Rule* const rule : rules) {
    if (rule->def().is_counter() || !includes(rule->def().side, side)) continue;
    (rule->unconditional() && !rule->particular() ? common : plan.other_rules).push_back(rule);
  }
  plan.has_others |= !plan.other_rules.empty();
  const CommonEffect*& blend = blend_of_rules_[common];
  if (blend == nullptr) blend = &blends_.emplace_back(std::move(common));
  plan.common = blend;
}

void Plans::refresh_blends() {
  for (CommonEffect& blend : blends_) blend.refresh();
}

CounterRef Plans::place(Plan& plan, CounterRule& rule, bool has_family) {
  const RuleDef& def = rule.def();
  CounterRef ref{.rule = &rule,
                 .slot = 0,
                 .scope = def.scope == Scope::family && !has_family ? Scope::item : def.scope,
                 .global = def.global,
                 .per_player = def.per_player};
  if (ref.per_player) return ref;
  if (ref.scope != Scope::item) {
    ref.slot = shared_slots_.at(&rule);
    return ref;
  }
  Layout& slots = ref.global ? plan.global_layout : plan.local_layout;
  ref.slot = slots.size();
  slots.push_back(&rule);
  widest_layout_ = std::max(widest_layout_, slots.size());
  return ref;
}

const Plan& Plans::make_plan(const Draft& draft, std::size_t item, const std::vector<bool>& applies,
                             bool listed) {
  const ItemDef& def = draft.config.items[item];
  Plan& plan = plans_.emplace_back();
  plan.window = def.resale_window;
  const auto currency = std::find(currencies_.begin(), currencies_.end(), def.currency);
  plan.currency = static_cast<std::uint32_t>(currency - currencies_.begin());
  if (currency == currencies_.end()) currencies_.push_back(def.currency);

  // A global rule has its slot also where it does not apply, so that all markets agree on the global address.
  const auto has_slot = [&](std::size_t i) {
    return draft.covered[i][item] && (applies[i] || draft.rules[i]->def().global);
  };
  for (std::size_t i = 0; i < draft.rules.size(); ++i) {
    if (!has_slot(i)) continue;
    Rule& rule = *draft.rules[i];
    if (applies[i]) plan.rules.push_back(&rule);
    if (!rule.def().is_counter()) continue;
    const CounterRef ref = place(plan, static_cast<CounterRule&>(rule), !def.family.empty());
    if (!applies[i]) continue;
    plan.counters.push_back(ref);
    plan.wide |= ref.scope == Scope::all;
    if (ref.rule->pricing() == CounterRule::Pricing::walked) plan.max_quantity = limits::walked_quantity;
    for (const Side side : {Side::buy, Side::sell}) add_counter(plan.sides[index_of(side)], side, ref);
  }
  // Last, so that the cells which quotes read lie together.
  for (std::size_t i = 0; i < draft.tallies.size(); ++i) {
    if (!draft.tallies[i] || !has_slot(i)) continue;
    const CounterRef ref = place(plan, *draft.tallies[i], !def.family.empty());
    if (!applies[i]) continue;
    for (const Side side : {Side::buy, Side::sell}) add_counter(plan.sides[index_of(side)], side, ref);
  }
  const Settings& settings = draft.config.settings;
  for (const Side side : {Side::buy, Side::sell}) {
    SidePlan& of_side = plan.sides[index_of(side)];
    add_steady_rules(of_side, side, plan.rules);
    of_side.traded = listed && def.base(side).has_value();
    of_side.traded_plainly = of_side.traded && settings.min_modifier <= 1 && settings.max_modifier >= 1;
    of_side.quickly_traded = of_side.traded && !of_side.has_others && of_side.moved_otherwise.empty();
    any_has_others_ |= of_side.has_others;
  }
  if (plan.counters.size() > limits::counters_per_item && !fault_) {
    fault_ = failure(Code::bad_config, draft.config.source.file_name, ": ", plan.counters.size(),
                     " counter rules cover ", def.name, ", and the limit is ", limits::counters_per_item);
  }
  return plan;
}

}  // namespace ducat::model
