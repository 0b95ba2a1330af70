#include "model/catalog/compiled_config.hpp"

#include <algorithm>

namespace ducat::model {
namespace {

template <class Def>
std::vector<Id> intern_all(NameTable& table, const std::vector<Def>& defs) {
  std::vector<Id> ids;
  ids.reserve(defs.size());
  for (const Def& def : defs) ids.push_back(table.intern(def.name));
  return ids;
}

std::vector<std::unique_ptr<Rule>> make_rules(const World& world, const Dormant& dormant,
                                              std::span<const RuleIdentity> identities) {
  const Config& config = world.config;
  for (const ItemDef& item : config.items) {
    if (!item.family.empty()) world.names[Kind::family].intern(item.family);
  }
  intern_all(world.names[Kind::segment], config.segments);
  std::vector<std::unique_ptr<Rule>> rules;
  for (const RuleDef& def : config.rules) rules.push_back(make_rule(def, world, identities[rules.size()]));
  for (const DormantDef& each : dormant.rules)
    rules.push_back(make_rule(dormant.rule(each), world, identities[rules.size()]));
  return rules;
}

std::vector<const SegmentDef*> all_segments(const Config& config, const Dormant& dormant) {
  std::vector<const SegmentDef*> defs;
  for (const SegmentDef& def : config.segments) defs.push_back(&def);
  for (const DormantDef& each : dormant.segments) defs.push_back(&dormant.segment(each));
  return defs;
}

std::vector<std::unique_ptr<SalesTally>> make_tallies(const World& world,
                                                      std::span<const std::unique_ptr<Rule>> rules,
                                                      bool wanted) {
  std::vector<std::unique_ptr<SalesTally>> tallies(rules.size());
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (wanted && rules[i]->def().type == RuleType::quota && !rules[i]->def().per_player) {
      tallies[i] = std::make_unique<SalesTally>(static_cast<const QuotaRule&>(*rules[i]), world);
    }
  }
  return tallies;
}

}  // namespace

CompiledConfig::CompiledConfig(std::shared_ptr<const Config> of, Dormant kept,
                               std::span<const RuleIdentity> identities, const Surroundings& around)
    : config(std::move(of)),
      items(intern_all(around.names[Kind::item], config->items)),
      markets(intern_all(around.names[Kind::market], config->markets)),
      dormant(std::move(kept)),
      census(all_segments(*config, dormant), around.names),
      world{*config,        items,          around.names, census,
            around.society, around.retired, around.start, around.secret},
      rules(make_rules(world, dormant, identities)),
      tallies(make_tallies(world, rules, around.tallies)),
      plans(world, std::span(rules).first(config->rules.size()),
            std::span(tallies).first(config->rules.size())),
      min_modifier(config->settings.min_modifier),
      max_modifier(config->settings.max_modifier),
      min_quality(config->settings.min_quality),
      max_quality(config->settings.max_quality),
      max_total(config->settings.max_total),
      usual_total(math::at_most(static_cast<double>(max_total), usual_amount) - 1),
      counters(around.names, plans.widest_layout(), around.retired.has_readers() ? markets.front() : 0),
      item_defs_(around.names[Kind::item].last() + 1),
      market_defs_(around.names[Kind::market].last() + 1),
      worths_(item_defs_.size()),
      families_(around.names[Kind::family].last() + 1) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    const ItemDef& def = config->items[i];
    item_defs_[items[i]] = &def;
    worths_[items[i]] = def.worth();
    families_[plans.entry(items[i]).family] = true;
    if (!def.id.empty()) host_ids_.emplace(def.id, items[i]);
  }
  for (std::size_t i = 0; i < markets.size(); ++i) market_defs_[markets[i]] = &config->markets[i];
  for (MarketId id = 0; id < market_defs_.size(); ++id) {
    const MarketId known = market(id) != nullptr ? id : 0;
    stalls_.push_back({known, plans.of_market(known), counters.aisle(known, Scope::item),
                       counters.aisle(known, Scope::family)});
  }
  first_stall_ = stalls_[markets.front()];
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (i < config->rules.size()) by_name_.emplace(config->rules[i].name, rules[i].get());
    index_rule(*rules[i]);
    if (tallies[i]) index_rule(*tallies[i]);
  }
}

void CompiledConfig::index_rule(Rule& each) {
  ticking_.push_back(&each);
  if (each.watches_players()) watchers.push_back(&each);
  if (each.def().type == RuleType::standing) standings.push_back(&each);
  if (!each.def().is_counter()) return;
  by_lineage_.emplace(each.identity().lineage, static_cast<CounterRule*>(&each));
  by_edition_.emplace(each.identity().edition, static_cast<CounterRule*>(&each));
}

Rule* CompiledConfig::rule(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

Id CompiledConfig::find(Kind kind, std::string_view name) const {
  const Id id = world.names[kind].find(name);
  switch (kind) {
    case Kind::item: {
      if (item(id) != nullptr) return id;
      const auto found = host_ids_.find(name);
      return found != host_ids_.end() ? found->second : 0;
    }
    case Kind::family: return id < families_.size() && families_[id] ? id : 0;
    case Kind::market: return market(id) != nullptr ? id : 0;
    case Kind::rule: return rule(name) != nullptr ? id : 0;
    case Kind::segment: return find_named(config->segments, name) != nullptr ? id : 0;
    default: return id;
  }
}

std::optional<std::size_t> CompiledConfig::slot(const CounterRule& of, CounterAddress address) const {
  if (!counters.holds(address)) return std::nullopt;
  const Layout& layout = plans.layout(address);
  const auto found = std::find(layout.begin(), layout.end(), &of);
  return found != layout.end() ? std::optional<std::size_t>(found - layout.begin()) : std::nullopt;
}

void CompiledConfig::open(Time now) {
  pass(now);
  for (const auto& each : rules) each->observe(now);
  for (Rule* const each : standings) {
    for (const MarketId id : markets) each->influence_changed(id);
  }
  publish(now);
}

void CompiledConfig::relist_tallies() {
  for (const Block* const each : counters.blocks()) {
    const Layout& layout = plans.layout(each->address);
    for (std::size_t i = layout.size(); i > 0 && layout[i - 1]->is_tally(); --i) {
      static_cast<SalesTally*>(layout[i - 1])->relist(each->address, each->read(i - 1));
    }
  }
}

void CompiledConfig::pass(Time until) const {
  for (Rule* const each : ticking_) each->pass(until);
}

void CompiledConfig::publish(Time now) {
  for (Rule* const each : ticking_) each->publish(now);
  plans.refresh_blends();
}

}  // namespace ducat::model
