#include <cmath>

#include "model/base/text.hpp"
#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

class TimeRule final : public Rule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    keys.number(RuleKeys::need("factor"), rule.factor, RuleKeys::above_zero);
    keys.daily(rule);
  }

  static RuleTraits traits(const RuleDef& rule) {
    const double span =
        rule.from && rule.until && !rule.every ? static_cast<double>(*rule.until - *rule.from) : infinity;
    return {.ignores_item_names = true,
            .ends = {{1, compounded(rule.factor)}},
            .usual_ends = {
                {1, std::pow(rule.factor, span / static_cast<double>(rule.period.value_or(day).length))}}};
  }

  TimeRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : Rule(def, world, identity), log_factor_(math::log(def.factor)) {}

  Reading read(const Subject& subject) const override {
    return {periods_passed(subject.now), text(rough(periods_passed(subject.now)), " periods have passed")};
  }

 private:
  double periods_passed(Time now) const {
    return static_cast<double>(now - def().from.value_or(world().start)) /
           static_cast<double>(def().period->length);
  }

  void refresh(Time now) override { set_common_effect({clamp_log(log_factor_ * periods_passed(now))}); }

  double log_factor_;
};

}  // namespace

const RuleDescription rule_types::time = describe_rule<TimeRule>();

}  // namespace ducat::model
