#include "model/catalog/rule_set.hpp"

namespace ducat::model {

CounterRef RuleSet::Counter::ref(bool item_has_family) const {
  const RuleDef& def = rule->def();
  const Scope scope = def.scope == Scope::family && !item_has_family ? Scope::item : def.scope;
  return {rule, column(scope), scope, def.global, def.per_player, def.per_account};
}

void RuleSet::add(const RuleDef& def, const World& world, const RuleIdentity& identity, bool with_tally) {
  Entry& entry = entries.emplace_back(Entry{make_rule(def, world, identity)});
  index(*entry.rule);
  if (!with_tally || def.type != RuleType::quota || def.per_player) return;
  entry.tally = std::make_unique<SalesTally>(static_cast<const QuotaRule&>(*entry.rule), world);
  index(*entry.tally);
}

void RuleSet::index(Rule& rule) {
  const RuleDef& def = rule.def();
  ticking_.push_back(&rule);
  if (rule.watches_players()) watchers.push_back(&rule);
  if (def.type == RuleType::standing) standings.push_back(&rule);
  if (!def.is_counter()) return;
  const Counter counter{static_cast<CounterRule*>(&rule), static_cast<std::uint32_t>(entries.size() - 1),
                        static_cast<std::uint32_t>(columns.size())};
  by_lineage_.emplace(rule.identity().lineage, counter);
  by_edition_.emplace(rule.identity().edition, counter);
  if (def.per_player) return;
  columns.push_back({counter.rule, def.scope});
  if (def.scope == Scope::family) columns.push_back({counter.rule, Scope::item});
}

void RuleSet::pass(Time until) const {
  for (Rule* const rule : ticking_) rule->pass(until);
}

void RuleSet::publish(Time now) const {
  for (Rule* const rule : ticking_) rule->publish(now);
}

}  // namespace ducat::model
