#include "model/rules/gate.hpp"

namespace ducat::model {

void GateRule::keys(RuleKeys& keys, RuleDef& rule) {
  constexpr RuleKeys::Numbers any{-limits::stat, limits::stat};
  Gauge::keys(keys, rule);
  const bool opens = keys.number(RuleKeys::need("opens_at"), rule.opens_at, any);
  if (keys.number(RuleKeys::need("closes_at"), rule.closes_at, any) && opens &&
      rule.opens_at == rule.closes_at)
    keys.error("closes_at", "must differ from 'opens_at', or the gate would flicker");
  if (!keys.period("period", rule.period)) rule.period = hour;
  if (rule.period.value_or(hour).length < minute) keys.error("period", "must be at least 1m");
}

GateRule::GateRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
    : Rule(def, world, identity),
      gauge_(def, world, true),
      period_(periods_of(def.period.value_or(hour)).index(identity.since)) {}

void GateRule::pass(Time until) {
  const Periods periods = periods_of(def().period.value_or(hour));
  const double rising = def().opens_at > def().closes_at ? 1 : -1;
  const Time quiet_from = periods.start_of(period_ + 1);
  for (const std::int64_t last = periods.index(until); period_ < last;) {
    const Time end = periods.start_of(++period_);
    const std::optional<double> value = gauge_.value(end);
    if (value && rising * *value >= rising * def().opens_at) open_ = true;
    if (value && rising * *value <= rising * def().closes_at) open_ = false;
    // No event has come since the last call, and a week later no trade or flow is left to age.
    if (end - quiet_from > 8 * day) period_ = std::max(period_, last - 1);
  }
}

const RuleDescription rule_types::gate = describe_rule<GateRule>();

}  // namespace ducat::model
