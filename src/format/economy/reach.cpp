#include "format/economy/reach.hpp"

#include <algorithm>
#include <cmath>

namespace ducat::format {
namespace {

using Ends = std::pair<double, double>;

Ends signal_ends(const model::RuleDef& rule) {
  if (rule.type == model::RuleType::stock)
    return {0, rule.capacity ? static_cast<double>(*rule.capacity) : model::infinity};
  if (rule.type == model::RuleType::standing) {
    const auto [least, most] = std::minmax_element(rule.awards.begin(), rule.awards.end());
    return {std::min(*least, 0.0), std::max(*most, 0.0)};
  }
  if (rule.growth) return {-1, model::infinity};
  if (rule.measure == model::Measure::share) return {0, 1};
  if (rule.measure == model::Measure::percent) return {0, 100};
  return {rule.measure == model::Measure::difference ? -model::infinity : 0, model::infinity};
}

/// The multiplier, or for `add` the addition.
double response_to(const model::RuleDef& rule, double signal) {
  const model::Response& response = rule.response;
  const double steps = (signal - response.pivot) / response.per;
  const double rise = response.amount == 0 ? 0 : response.amount * steps;
  switch (response.shape) {
    case model::Response::Shape::factor: return std::pow(response.amount, steps);
    case model::Response::Shape::slope: return std::max(0.0, 1 + rise);
    case model::Response::Shape::elasticity:
      return std::pow(std::max(signal, rule.type == model::RuleType::stock ? 1.0 : 0.0) / response.pivot,
                      response.amount);
    case model::Response::Shape::add: return rise;
    case model::Response::Shape::none: break;
  }
  return 1;
}

/// In either order, before `min` and `max`.
Ends free_ends(const model::RuleDef& rule) {
  const auto without_end = [](double factor) { return std::pow(factor, model::infinity); };
  const Ends both_ways{without_end(rule.factor), without_end(1 / rule.factor)};
  switch (rule.type) {
    case model::RuleType::demand:
      return {without_end(std::min({rule.per_buy, rule.per_sell, 1.0})),
              without_end(std::max({rule.per_buy, rule.per_sell, 1.0}))};
    case model::RuleType::quota:
      if (rule.mode != model::QuotaMode::reset) return both_ways;
      return {std::pow(rule.factor, rule.relative ? -1 : -rule.quota), without_end(rule.factor)};
    case model::RuleType::ladder:
      if (rule.curve == model::Curve::exponential) return {1, without_end(rule.factor)};
      return {1, rule.total && rule.curve == model::Curve::linear ? 1 : model::infinity};
    case model::RuleType::limit: return {1, 1};
    case model::RuleType::fixed: return {rule.factor, rule.factor};
    case model::RuleType::time:
      if (!rule.from || !rule.until || rule.every) return {1, without_end(rule.factor)};
      return {1, std::pow(rule.factor,
                          static_cast<double>(*rule.until - *rule.from) / static_cast<double>(*rule.period))};
    case model::RuleType::random: return both_ways;
    default: break;
  }
  const Ends signal = signal_ends(rule);
  return {response_to(rule, signal.first), response_to(rule, signal.second)};
}

}  // namespace

Reach reach_of(const model::RuleDef& rule) {
  const Ends ends = free_ends(rule);
  const auto [low, high] = std::minmax(ends.first, ends.second);
  if (rule.response.shape == model::Response::Shape::add) return {1, 1, low, high};
  const model::RuleDef unbounded;
  const double min = rule.min == unbounded.min ? 0 : rule.min;
  double max = rule.max;
  if (max == unbounded.max) max = model::infinity;
  return {std::clamp(low, min, max), std::clamp(high, min, max)};
}

}  // namespace ducat::format
