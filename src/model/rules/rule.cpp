#include "model/rules/rule.hpp"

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
  scheduled_.set(is_scheduled(def_.from, def_.until, def_.every, world_.config.settings.zone, now));
  refresh(now);
}

void Rule::set_common_effect(Effect effect) {
  log_.set(effect.log);
  add_.set(effect.add);
}

std::string rough(double value) {
  const double size = std::abs(value);
  const double scale = size >= 1000 ? 1 : size >= 1 ? 100 : size >= 0.001 ? 1e5 : 1e12;
  return text(std::round(value * scale) / scale + 0.0);
}

}  // namespace ducat::model
