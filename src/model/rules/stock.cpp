#include <algorithm>

#include "model/base/text.hpp"
#include "model/rules/counter_rule.hpp"

namespace ducat::model {
namespace {

/// The level is the stock.
class StockRule final : public CounterRule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    keys.counter(rule);
    keys.count(RuleKeys::need("target"), rule.target);
    if (!keys.count("initial", rule.initial)) rule.initial = rule.target;
    keys.count("restock", rule.restock);
    keys.whole("capacity", rule.capacity, 0, RuleKeys::largest_count);
    for (const auto& [key, units] : {std::pair("target", rule.target), std::pair("initial", rule.initial)}) {
      if (rule.capacity && units > *rule.capacity)
        keys.error(key, text("is above capacity ", *rule.capacity));
    }
    keys.daily(rule);
    rule.response.pivot = static_cast<double>(rule.target);
    keys.response(rule.response, false);
  }

  static RuleTraits traits(const RuleDef& rule) {
    const Response::Shape shape = rule.response.shape;
    const double least = shape == Response::Shape::elasticity ? 1 : 0;
    return {
        .prices = shape != Response::Shape::none,
        .walked = shape != Response::Shape::none && shape != Response::Shape::factor,
        .ignores_item_names = true,
        .ends = {{least, rule.capacity ? std::max(least, static_cast<double>(*rule.capacity)) : infinity}}};
  }

  StockRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : CounterRule(def, world, identity) {
    floor_ = 0;
    limits_ = {true, def.capacity.has_value()};
    if (def.capacity) ceiling_ = static_cast<double>(*def.capacity);
    per_unit_ = {-1.0, 1.0};
    drains_ = def.restock > 0;
    untouched_.value = static_cast<double>(def.initial);
    if (def.response.shape == Response::Shape::factor) {
      pricing_ = Pricing::linear;
      slope_ = math::clamp(math::log(def.response.amount) / def.response.per, -1e100, 1e100);
      offset_.set(math::clamp(-def.response.pivot * slope_, -1e200, 1e200));
      // The stock stops at its ends, so within a line the logarithm does too.
      const double when_empty = log_at(0);
      const double when_full = log_at(math::at_most(ceiling_, 1e100));
      low_ = std::min(when_empty, when_full);
      high_ = std::max(when_empty, when_full);
    } else if (def.response.shape != Response::Shape::none) {
      pricing_ = Pricing::walked;
    }
  }

  Effect effect_at(double level) const override {
    if (pricing_ != Pricing::walked) return CounterRule::effect_at(level);
    return respond(def().response.shape == Response::Shape::elasticity ? std::max(level, 1.0) : level);
  }

  double room(double level, Side side) const override { return side == Side::buy ? level : ceiling_ - level; }
  Time more_room_at(double left, Side side, Time now) const override {
    const bool grows = def().restock > 0 && left < room(static_cast<double>(def().target), side);
    return grows ? periods_of(*def().period).end_after(now) : never;
  }
  double left_alone(double level, Time at, Time now) const override {
    return aged({level, stamp_.get() - (period_stamp(now) - period_stamp(at))});
  }
  double fresh_level() const override { return static_cast<double>(def().initial); }

  Reading read_level(double level) const override {
    return {level, text(rough(level), " in stock, against a target of ", def().target)};
  }

 private:
  void restamp(Time now) override { stamp_.set(period_stamp(now)); }

  double aged(Cell cell) const override {
    const double reach = static_cast<double>(def().restock) * static_cast<double>(stamp_.get() - cell.stamp);
    return math::clamp(static_cast<double>(def().target), cell.value - reach, cell.value + reach);
  }
};

}  // namespace

const RuleDescription rule_types::stock = describe_rule<StockRule>();

}  // namespace ducat::model
