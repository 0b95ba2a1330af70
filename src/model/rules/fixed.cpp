#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

class FixedRule final : public Rule {
 public:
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

std::unique_ptr<Rule> make_fixed(const RuleDef& def, const World& world, const RuleIdentity& identity) {
  return std::make_unique<FixedRule>(def, world, identity);
}

}  // namespace ducat::model
