#include "lab/audit/reach.hpp"

#include <cmath>

#include "model/engine/engine.hpp"

namespace ducat::lab::audit {
namespace {

using Shape = model::Response::Shape;

/// Asks the engine, through a `player` rule with the same response and a player whose stat is the signal.
RuleEffect response_to(const model::RuleDef& rule, double signal) {
  const auto config = std::make_shared<model::Config>();
  config->items = {{.name = "probe", .price = 1}};
  config->markets = {{.name = "main"}};
  config->rules = {{.name = "probe",
                    .type = model::RuleType::player,
                    .min = rule.min,
                    .max = rule.max,
                    .response = rule.response,
                    .stat = "signal"}};
  model::Engine engine;
  engine.configure(config, 0).value();
  const double stat = std::clamp(signal, -model::limits::stat, model::limits::stat);
  engine.run({.type = model::EventType::stats, .player = "probe", .stats = {{"signal", stat}}}).value();
  const model::Asker asker{.player = engine.find(model::Kind::player, "probe")};
  return engine.explain(Side::buy, engine.items()[0], asker).value().rules.at(0);
}

Interval possible_signals(const model::RuleDef& rule) {
  if (rule.type == model::RuleType::standing) {
    Interval awards;
    for (const double award : rule.awards) awards.include(award);
    return awards;
  }
  if (rule.type == model::RuleType::stock) {
    const double most = rule.capacity
                            ? static_cast<double>(std::max({*rule.capacity, rule.initial, rule.target}))
                            : model::infinity;
    const double least = rule.response.shape == Shape::elasticity ? 1 : 0;
    return {least, std::max(least, most)};
  }
  if (rule.type == model::RuleType::player || rule.growth) return {-model::infinity, model::infinity};
  switch (rule.measure) {
    case model::Measure::percent: return {0, 100};
    case model::Measure::share: return {0, 1};
    case model::Measure::completions:
    case model::Measure::count:
    case model::Measure::ratio: return {0, model::infinity};
    default: return {-model::infinity, model::infinity};
  }
}

/// Every response is monotonic, so its extremes lie at the ends of the signal's range.
Reach response_reach(const model::RuleDef& rule) {
  Reach reach;
  if (rule.response.shape == Shape::none) return reach;
  const Interval signals = possible_signals(rule);
  const bool rises = rule.response.amount > (rule.response.shape == Shape::factor ? 1 : 0);
  for (const bool top : {false, true}) {
    const double signal = top ? signals.high : signals.low;
    const bool endless =
        std::abs(signal) > model::limits::stat || (rule.response.shape == Shape::elasticity && signal <= 0);
    const bool upward = top == (rises == (rule.response.shape == Shape::elasticity || rule.response.per > 0));
    if (!endless) {
      const RuleEffect effect = response_to(rule, signal);
      reach.multiplier.include(effect.multiplier);
      reach.addition.include(effect.addition);
    } else if (rule.response.shape == Shape::add) {
      reach.addition.include(upward ? model::infinity : -model::infinity);
    } else {
      reach.multiplier.include(upward ? rule.max : rule.min);
    }
  }
  return reach;
}

/// For a multiplier that starts at 1 and moves by these factors.
Interval compounding(const model::RuleDef& rule, double one_factor, double another) {
  const double first = std::clamp(1.0, rule.min, rule.max);
  return {std::min(one_factor, another) < 1 ? rule.min : first,
          std::max(one_factor, another) > 1 ? rule.max : first};
}

Reach reach_while_acting(const model::RuleDef& rule) {
  switch (rule.type) {
    case model::RuleType::demand: return {compounding(rule, rule.per_buy, rule.per_sell)};
    case model::RuleType::time: return {compounding(rule, rule.factor, 1)};
    case model::RuleType::quota:
    case model::RuleType::random: return {{rule.min, rule.max}};
    case model::RuleType::limit: return {};
    case model::RuleType::ladder: {
      if (rule.curve != model::Curve::exponential) return {compounding(rule, 2, 1)};
      return {compounding(rule, rule.factor, rule.total ? rule.factor - 1 : 1)};
    }
    case model::RuleType::fixed: {
      const double factor = std::clamp(rule.factor, rule.min, rule.max);
      return {{factor, factor}};
    }
    default: return response_reach(rule);
  }
}

}  // namespace

Reach reach_of(const model::RuleDef& rule) {
  Reach reach = reach_while_acting(rule);
  if (rule.from || rule.until || !rule.for_segment.empty()) reach.multiplier.include(1);
  return reach;
}

}  // namespace ducat::lab::audit
