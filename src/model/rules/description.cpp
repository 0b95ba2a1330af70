#include "model/rules/description.hpp"

#include <algorithm>
#include <cmath>

#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

const RuleDescription& description_of(RuleType type) {
#define DUCAT_ADDRESS(name, counter) &rule_types::name,
  static constexpr std::array descriptions{DUCAT_RULE_TYPES(DUCAT_ADDRESS)};
#undef DUCAT_ADDRESS
  return *descriptions.at(static_cast<std::size_t>(type));
}

/// The multiplier, or for `add` the addition. Without a response, the signal is the multiplier.
double response_to(const Response& response, double signal) {
  const double steps = (signal - response.pivot) / response.per;
  const double rise = response.amount == 0 ? 0 : response.amount * steps;
  switch (response.shape) {
    case Response::Shape::factor: return std::pow(response.amount, steps);
    case Response::Shape::slope: return std::max(0.0, 1 + rise);
    case Response::Shape::elasticity:
      return std::pow(std::max(0.0, signal) / response.pivot, response.amount);
    case Response::Shape::add: return rise;
    case Response::Shape::none: break;
  }
  return signal;
}

/// Every response is monotonic, so its extremes lie at the ends.
RuleRange range_between(const RuleDef& rule, RuleTraits::Ends ends) {
  const auto [low, high] =
      std::minmax({response_to(rule.response, ends.first), response_to(rule.response, ends.second)});
  if (rule.response.shape == Response::Shape::add) return {1, 1, low, high};
  static const RuleDef unbounded;
  RuleRange range{std::clamp(low, rule.min, rule.max), std::clamp(high, rule.min, rule.max)};
  if (rule.min == unbounded.min) range.low = std::min(low, rule.max);
  if (rule.max == unbounded.max) range.high = std::max(high, rule.min);
  if (traits_of(rule).mirrors && rule.side != Sides::buy)
    range = {std::min(range.low, 1 / range.high), std::max(range.high, 1 / range.low)};
  return range;
}

}  // namespace

bool RuleKeys::number(Key key, double& field, Numbers allowed) {
  std::optional<double> value = field;
  const bool read = number(key, value, allowed);
  field = value.value_or(field);
  return read;
}

bool RuleKeys::count(Key key, std::int64_t& field) {
  std::optional<std::int64_t> value = field;
  const bool read = whole(key, value, 0, largest_count);
  field = value.value_or(field);
  return read;
}

void RuleKeys::counter(RuleDef& rule) {
  scope(rule);
  flag("per_player", rule.per_player);
  flag("per_account", rule.per_account);
  rule.per_player |= rule.per_account;
  flag("global", rule.global);
}

void RuleKeys::daily(RuleDef& rule) {
  if (!period("period", rule.period)) rule.period = one_day();
}

void visit_keys(RuleKeys& keys, RuleDef& rule) { description_of(rule.type).keys(keys, rule); }

RuleTraits traits_of(const RuleDef& rule) { return description_of(rule.type).traits(rule); }

std::unique_ptr<Rule> make_rule(const RuleDef& def, const World& world, const RuleIdentity& identity) {
  return description_of(def.type).make(def, world, identity);
}

RuleRange usual_range(const RuleDef& rule) {
  const RuleTraits traits = traits_of(rule);
  if (!traits.prices) return range_between(rule, {1, 1});
  return range_between(rule, traits.usual_ends.value_or(traits.ends.value_or(RuleTraits::Ends{0, infinity})));
}

RuleRange widest_range(const RuleDef& rule) {
  const RuleTraits traits = traits_of(rule);
  if (!traits.prices) return {};
  if (!traits.ends) return {0, infinity, -infinity, infinity};
  const RuleRange acting = range_between(rule, *traits.ends);
  const bool may_rest =
      rule.from || rule.until || !rule.for_segment.empty() || rule.response.shape != Response::Shape::none;
  if (!may_rest) return acting;
  return {std::min(acting.low, 1.0), std::max(acting.high, 1.0), std::min(acting.least_added, 0.0),
          std::max(acting.most_added, 0.0)};
}

}  // namespace ducat::model
