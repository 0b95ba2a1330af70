// What each rule does to one unit's price, and what one unit does to each counter.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "reference/reference.hpp"

namespace ducat::model::test {
namespace {

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

long double ladder_curve(const RuleDef& def, long double n) {
  if (n == 0) return 0;
  if (def.curve == Curve::linear) return n;
  if (def.curve == Curve::triangular) return n * (n + 1) / 2;
  if (def.curve == Curve::square) return n * n;
  if (def.curve == Curve::exponential) return std::pow(static_cast<long double>(def.factor), n - 1);
  const long double root = std::sqrt(5.0L);
  return std::round(std::pow((1 + root) / 2, n + 1) / root);  // Binet's formula
}

long double within_bounds(const RuleDef& def, long double multiplier) {
  return std::clamp<long double>(multiplier, def.min, def.max);
}

long double bounded_power(const RuleDef& def, long double base, long double exponent) {
  return within_bounds(def, std::pow(base, exponent));
}

}  // namespace

bool Reference::covers(const Selector& selector, const ItemDef& item) {
  bool named = selector.everything || is_listed(selector.items, item.name) ||
               is_listed(selector.families, item.family);
  for (const std::string& tag : item.tags) named = named || is_listed(selector.tags, tag);
  return named && !is_listed(selector.except, item.name);
}

bool Reference::applies(const RuleDef& def, const ItemDef& item, const std::string& market) {
  return covers(def.covers, item) && (def.markets.empty() || is_listed(def.markets, market));
}

Reference::Real Reference::held_level(const RuleDef& def, Real level) {
  if (def.type == RuleType::stock) return std::clamp<Real>(level, 0, def.capacity.value_or(never));
  const Real step = def.type == RuleType::demand ? 1 : std::log(static_cast<Real>(def.factor));
  if (step == 0) return level;
  const Real at_min = std::log(static_cast<Real>(def.min)) / step;
  const Real at_max = std::log(static_cast<Real>(def.max)) / step;
  return std::clamp(level, std::min(at_min, at_max), std::max(at_min, at_max));
}

bool Reference::acts(const RuleDef& def, const Person& who) const {
  if (!meets(who, def.for_segment) || now_ < def.from.value_or(long_ago)) return false;
  Time until = def.until.value_or(never);
  if (def.every) {
    for (Time from = *def.from + def.every->length; from <= now_; from += def.every->length)
      until += def.every->length;
  }
  return now_ < until;
}

Reference::Real Reference::quota_now(const Rule& rule) const {
  const RuleDef& def = *rule.def;
  return def.per_players ? rule.quota * head_count(def.segment) / *def.per_players : rule.quota;
}

Reference::Real Reference::quota_owed(const Rule& rule) const {
  return rule.def->relative ? 1 : quota_now(rule);
}

Reference::Effect Reference::respond(const RuleDef& def, Signal signal) {
  if (!signal) return {};
  const Response& response = def.response;
  const Real distance = (*signal - response.pivot) / response.per;
  switch (response.shape) {
    case Response::Shape::factor: return {bounded_power(def, response.amount, distance)};
    case Response::Shape::slope: return {within_bounds(def, 1 + response.amount * distance)};
    case Response::Shape::elasticity:
      return {*signal <= 0 ? 1 : bounded_power(def, *signal / response.pivot, response.amount)};
    case Response::Shape::add: return {1, response.amount * distance};
    default: return {};
  }
}

Reference::Signal Reference::signal_of(const Rule& rule, const Command& order, const ItemDef& item) const {
  const RuleDef& def = *rule.def;
  const Person& who = person(order.player);
  if (def.type == RuleType::mission) return measure_mission(rule);
  if (def.type == RuleType::standing) return award(def, who.group, order.market);
  if (def.type == RuleType::population) {
    if (!def.growth) return measure_population(def);
    if (!rule.latest_measure || rule.earlier_measure.value_or(0) == 0) return {};
    return *rule.latest_measure / *rule.earlier_measure - 1;
  }
  const auto stat = [&](std::string name) {
    const std::string blank = "{item}";
    const std::size_t at = name.find(blank);
    return who.stat(at == std::string::npos ? name : name.replace(at, blank.size(), item.name));
  };
  if (def.per_stat.empty()) return stat(def.stat);
  return stat(def.per_stat) == 0 ? Signal() : stat(def.stat) / stat(def.per_stat);
}

/// The effect of a rule without counters, which stands still during an order.
Reference::Effect Reference::steady_effect(const Rule& rule, const Command& order,
                                           const ItemDef& item) const {
  const RuleDef& def = *rule.def;
  if (def.type == RuleType::random) throw std::logic_error("the reference knows no random path");
  if (def.type == RuleType::fixed) return {within_bounds(def, def.factor)};
  if (def.type != RuleType::time) return respond(def, signal_of(rule, order, item));
  const auto elapsed = static_cast<Real>(now_ - def.from.value_or(*config_->settings.start));
  return {bounded_power(def, def.factor, elapsed / def.period->length)};
}

Reference::Effect Reference::counter_effect(const Rule& rule, const Counter& counter) const {
  const RuleDef& def = *rule.def;
  switch (def.type) {
    case RuleType::demand: return {std::exp(counter.level)};
    case RuleType::quota: {
      const Real excess = def.mode == QuotaMode::smooth ? 0 : counter.units - quota_owed(rule);
      return {bounded_power(def, def.factor, counter.level + excess)};
    }
    case RuleType::stock: {
      const bool elastic = def.response.shape == Response::Shape::elasticity;
      return respond(def, elastic ? std::max<Real>(counter.level, 1) : counter.level);
    }
    case RuleType::ladder: {
      const Real rung = ladder_curve(def, counter.units + 1);
      if (std::isinf(rung)) return {def.max};
      return {within_bounds(def, def.total ? rung - ladder_curve(def, counter.units) : rung)};
    }
    default: return {};
  }
}

/// Returns how far the counter really moved.
Reference::Real Reference::count_unit(const Rule& rule, Counter& counter, Side side, const ItemDef& item,
                                      Real share) const {
  const RuleDef& def = *rule.def;
  const auto shift_level = [&](Real by) {
    const Real before = counter.level;
    counter.level = held_level(def, before + by);
    return counter.level - before;
  };
  Real weight = def.per_value ? share * item.worth() / *def.per_value : share;
  if (def.type == RuleType::stock) return shift_level(side == Side::buy ? -1 : 1);
  if (def.type == RuleType::demand) {
    return shift_level(weight * std::log(static_cast<Real>(side == Side::buy ? def.per_buy : def.per_sell)));
  }
  if (def.type == RuleType::quota ? side != def.counts : !includes(def.side, side)) return 0;
  if (def.relative) weight /= std::max<Real>(quota_now(rule), 1);
  if (def.type == RuleType::quota && def.mode == QuotaMode::smooth) return shift_level(weight);
  counter.units += weight;
  return weight;
}

Reference::Real Reference::route_cost(const std::string& from, const std::string& to) const {
  std::map<std::string, Real> costs{{from, 0}};
  const auto cost = [&](const std::string& place) -> Real {
    return costs.contains(place) ? costs.at(place) : std::numeric_limits<Real>::infinity();
  };
  for (std::size_t round = 0; round < config_->routes.size(); ++round) {
    for (const RouteDef& route : config_->routes) {
      costs[route.to] = std::min(cost(route.to), cost(route.from) + route.cost);
      if (!route.one_way) costs[route.from] = std::min(cost(route.from), cost(route.to) + route.cost);
    }
  }
  return cost(to);
}

std::vector<Reference::Touch> Reference::touches_of(const Command& order, const ItemDef& item) const {
  const int life = times_forgotten_.contains(order.player) ? times_forgotten_.at(order.player) : 0;
  std::vector<Touch> touches;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const RuleDef& def = *rules_[i].def;
    if (!def.is_counter() || !applies(def, item, order.market)) continue;
    const bool by_family = def.scope == Scope::family && !item.family.empty();
    const std::string goods = def.scope == Scope::all ? "" : by_family ? "family " + item.family : item.name;
    const std::string owner = def.per_player ? order.player + '#' + std::to_string(life) : "";
    touches.push_back({{i, def.global ? "" : order.market, goods, owner}});
    for (const MarketDef& other : config_->markets) {
      if (def.spill == 0 || other.name == order.market || !applies(def, item, other.name)) continue;
      const Real cost = route_cost(order.market, other.name);
      const Real share = std::isinf(cost) ? 0 : def.spill * std::exp2(-cost / def.spill_half_cost);
      if (share >= 0.001) touches.push_back({{i, other.name, goods, owner}, false, share});
    }
  }
  return touches;
}

}  // namespace ducat::model::test
