#include "model/base/text.hpp"
#include "model/rules/counter_rule.hpp"

namespace ducat::model {
namespace {

class LimitRule final : public PeriodCount {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    keys.counter(rule);
    keys.count(RuleKeys::need("units"), rule.units);
    keys.duration("period", rule.period);
  }

  static RuleTraits traits(const RuleDef& /*rule*/) {
    return {.side = Sides::buy, .prices = false, .ignores_item_names = true};
  }

  LimitRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : PeriodCount(def, world, identity, def.side) {
    limits_ = {includes(def.side, Side::buy), includes(def.side, Side::sell)};
  }

  double room(double level, Side /*side*/) const override { return static_cast<double>(def().units) - level; }

  Reading read_level(double level) const override {
    return {level,
            text(rough(level), " of a limit of ", def().units, " used", def().period ? " this period" : "")};
  }
};

}  // namespace

const RuleDescription rule_types::limit = describe_rule<LimitRule>();

}  // namespace ducat::model
