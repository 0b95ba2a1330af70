#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

class FixedRule final : public Rule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    keys.number(RuleKeys::need("factor"), rule.factor, RuleKeys::above_zero);
  }

  static RuleTraits traits(const RuleDef& rule) {
    return {.side = Sides::buy, .ignores_item_names = true, .ends = {{rule.factor, rule.factor}}};
  }

  FixedRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : Rule(def, world, identity) {
    set_common_effect({clamp_log(math::log(def.factor))});
  }

  Reading read(const Subject& /*subject*/) const override {
    return {std::nullopt, def().factor < 1 ? "a discount" : "a mark-up"};
  }

 private:
  void refresh(Time /*now*/) override {}
};

}  // namespace

const RuleDescription rule_types::fixed = describe_rule<FixedRule>();

}  // namespace ducat::model
