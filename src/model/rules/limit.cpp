#include "model/base/text.hpp"
#include "model/rules/counter_rule.hpp"

namespace ducat::model {
namespace {

class LimitRule final : public PeriodCount {
 public:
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

std::unique_ptr<Rule> make_limit(const RuleDef& def, const World& world, const RuleIdentity& identity) {
  return std::make_unique<LimitRule>(def, world, identity);
}

}  // namespace ducat::model
