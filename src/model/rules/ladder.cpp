#include "model/base/text.hpp"
#include "model/rules/counter_rule.hpp"

namespace ducat::model {
namespace {

/// Of 1, 1, 2, 3, 5…, counted from 1.
double log_fibonacci(double n) {
  constexpr double log_golden_ratio = 0.48121182505960347;
  constexpr double log_root_five = 0.8047189562170503;
  if (n > 40) return n * log_golden_ratio - log_root_five;
  double before = 0;
  double current = 1;
  for (int i = 1; i < n; ++i) current += std::exchange(before, current);
  return math::log(current);
}

/// The level is how many the player has had so far.
class LadderRule final : public PeriodCount {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    rule.per_player = true;
    keys.counter(rule);
    if (!std::exchange(rule.per_player, true))
      keys.error("per_player", "cannot be false: a ladder is always per player");
    const bool has_curve = keys.choice(RuleKeys::need("curve"), rule.curve,
                                       {"linear", "triangular", "square", "fibonacci", "exponential"});
    if (!keys.number("factor", rule.factor, RuleKeys::above_zero)) rule.factor = 2;
    keys.flag("total", rule.total);
    keys.period("period", rule.period);
    if (rule.curve != Curve::exponential) {
      if (has_curve) keys.warn("factor", "has no effect unless the curve is 'exponential'");
    } else if (rule.total && rule.factor < 1) {
      keys.error("factor", "must be at least 1 with 'total', or a larger set would be worth less");
    }
  }

  static RuleTraits traits(const RuleDef& rule) {
    const bool exponential = rule.curve == Curve::exponential;
    const double last = exponential ? compounded(rule.factor) : infinity;
    // The second unit of such a total costs factor - 1.
    const bool dips = exponential && rule.total && rule.factor < 2;
    return {.side = Sides::buy,
            .walked = true,
            .ignores_item_names = true,
            .ends = {{dips ? 0 : 1, last}},
            .usual_ends = {{1, rule.total && rule.curve == Curve::linear ? 1 : last}}};
  }

  LadderRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : PeriodCount(def, world, identity, def.side), log_factor_(math::log(def.factor)) {
    pricing_ = Pricing::walked;
  }

  Effect effect_at(double level) const override {
    return {clamp_log(def().total ? log_rise(level + 1) : log_curve(level + 1))};
  }

  Reading read_level(double level) const override {
    return {level + 1,
            text("this is the player's unit number ", rough(level + 1), def().period ? " this period" : "")};
  }

 private:
  double log_curve(double n) const {
    switch (def().curve) {
      case Curve::linear: return math::log(n);
      case Curve::triangular: return math::log(n * (n + 1) / 2);
      case Curve::square: return math::log(n * n);
      case Curve::fibonacci: return log_fibonacci(n + 1);
      case Curve::exponential: break;
    }
    return (n - 1) * log_factor_;
  }

  /// Of curve(n) - curve(n - 1).
  double log_rise(double n) const {
    if (n <= 1) return 0;
    switch (def().curve) {
      case Curve::linear: return 0;
      case Curve::triangular: return math::log(n);
      case Curve::square: return math::log(2 * n - 1);
      case Curve::fibonacci: return log_fibonacci(n - 1);
      case Curve::exponential: break;
    }
    return (n - 2) * log_factor_ + math::log(def().factor - 1);
  }

  double log_factor_;
};

}  // namespace

const RuleDescription rule_types::ladder = describe_rule<LadderRule>();

}  // namespace ducat::model
