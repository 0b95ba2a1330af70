#include "model/base/text.hpp"
#include "model/rules/counter_rule.hpp"

namespace ducat::model {
namespace {

class LimitRule final : public PeriodCount {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    keys.counter(rule);
    keys.whole("coins", rule.coins, 0, limits::total);
    keys.count({"units", !keys.has("coins")}, rule.units);
    if (keys.has("coins")) keys.error("units", "does not go with 'coins': a limit counts one of them");
    keys.period("period", rule.period);
  }

  static RuleTraits traits(const RuleDef& /*rule*/) {
    return {.side = Sides::buy, .prices = false, .ignores_item_names = true};
  }

  LimitRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : PeriodCount(def, world, identity, def.side) {
    limits_ = {includes(def.side, Side::buy), includes(def.side, Side::sell)};
  }

  double room(double level, Side /*side*/) const override { return static_cast<double>(most()) - level; }

  Time more_room_at(double room, Side /*side*/, Time now) const override {
    return def().period && room < static_cast<double>(most()) ? periods_of(*def().period).end_after(now)
                                                              : never;
  }

  Reading read_level(double level) const override {
    return {level, text(rough(level), " of a limit of ", most(), def().coins ? " coins" : "", " used",
                        def().period ? " this period" : "")};
  }

 private:
  std::int64_t most() const { return def().coins.value_or(def().units); }
};

}  // namespace

const RuleDescription rule_types::limit = describe_rule<LimitRule>();

}  // namespace ducat::model
