#include "model/base/text.hpp"
#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

class TimeRule final : public Rule {
 public:
  TimeRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : Rule(def, world, identity), log_factor_(math::log(def.factor)) {}

  Reading read(const Subject& subject) const override {
    return {periods_passed(subject.now), text(rough(periods_passed(subject.now)), " periods have passed")};
  }

 private:
  double periods_passed(Time now) const {
    return static_cast<double>(now - def().from.value_or(world().start)) / static_cast<double>(*def().period);
  }

  void refresh(Time now) override { set_common_effect({clamp_log(log_factor_ * periods_passed(now))}); }

  double log_factor_;
};

}  // namespace

std::unique_ptr<Rule> make_time(const RuleDef& def, const World& world, const RuleIdentity& identity) {
  return std::make_unique<TimeRule>(def, world, identity);
}

}  // namespace ducat::model
