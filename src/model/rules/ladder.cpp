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

std::unique_ptr<Rule> make_ladder(const RuleDef& def, const World& world, const RuleIdentity& identity) {
  return std::make_unique<LadderRule>(def, world, identity);
}

}  // namespace ducat::model
