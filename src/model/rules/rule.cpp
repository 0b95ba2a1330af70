#include "model/rules/rule.hpp"

#include <array>
#include <cmath>

#include "model/base/text.hpp"

namespace ducat::model {

Rule::Rule(const RuleDef& def, const World& world, const RuleIdentity& identity)
    : for_segment_(world.census.segment(def.for_segment)),
      min_log_(math::log(def.min)),
      max_log_(math::log(def.max)),
      response_(def.response),
      response_log_(response_.shape == Response::Shape::elasticity ? math::quick_log(response_.pivot)
                                                                   : math::log(response_.amount)),
      def_(def),
      world_(world),
      identity_(identity) {
  // Finite, so that no sum of logarithms is NaN.
  min_log_ = math::clamp(min_log_, -750, 750);
  max_log_ = math::clamp(max_log_, -750, 750);
}

void Rule::publish(Time now) {
  bool scheduled = now >= def_.from.value_or(long_ago);
  if (scheduled && def_.until) {
    const Time in_first_round = def_.every && def_.from ? *def_.from + (now - *def_.from) % *def_.every : now;
    scheduled = in_first_round < *def_.until;
  }
  scheduled_.set(scheduled);
  refresh(now);
}

void Rule::set_common_effect(Effect effect) {
  log_.set(effect.log);
  add_.set(effect.add);
}

Effect Rule::respond(double signal) const {
  const Response& response = response_;
  const auto steps = [&] { return math::clamp((signal - response.pivot) / response.per, -1e300, 1e300); };
  switch (response.shape) {
    case Response::Shape::factor: return {clamp_log(response_log_ * steps())};
    case Response::Shape::slope: return {clamp_log(math::quick_log(1 + response.amount * steps()))};
    case Response::Shape::elasticity:
      if (signal <= 0) return {};
      return {clamp_log(response.amount * (math::quick_log(math::at_most(signal, 1e300)) - response_log_))};
    case Response::Shape::add: return {0, math::clamp(response.amount * steps(), -1e300, 1e300)};
    case Response::Shape::none: break;
  }
  return {};
}

std::unique_ptr<Rule> make_rule(const RuleDef& def, const World& world, const RuleIdentity& identity) {
  static constexpr std::array<RuleMaker*, 12> makers{
      make_demand, make_quota,  make_stock,   make_ladder,     make_limit,  make_fixed,
      make_time,   make_random, make_mission, make_population, make_player, make_standing};
  return makers.at(static_cast<std::size_t>(def.type))(def, world, identity);
}

std::string rough(double value) {
  const double size = std::abs(value);
  const double scale = size >= 1000 ? 1 : size >= 1 ? 100 : size >= 0.001 ? 1e5 : 1e12;
  return text(std::round(value * scale) / scale + 0.0);
}

}  // namespace ducat::model
