#include "model/base/text.hpp"
#include "model/rules/gauge.hpp"

namespace ducat::model {
namespace {

class SignalRule final : public Rule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    Gauge::keys(keys, rule);
    keys.period("growth", rule.growth);
    keys.response(rule.response, true);
  }

  static RuleTraits traits(const RuleDef& rule) {
    const double most = rule.measure == Measure::share && !rule.growth ? 1 : infinity;
    const bool is_signed = rule.measure == Measure::flow || rule.measure == Measure::number;
    return {.ignores_item_names = true,
            .ends = {{rule.growth || is_signed || Gauge::is_of_stat(rule.measure) ? -infinity : 0, most}},
            .usual_ends = {{rule.growth                     ? -1
                            : rule.measure == Measure::flow ? -infinity
                                                            : 0,
                            most}}};
  }

  SignalRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : Rule(def, world, identity), gauge_(def, world) {
    if (def.growth) period_ = periods_of(*def.growth).index(identity.since);
    if (particular()) by_market_.resize(world.names[Kind::market].last() + 1);
  }

  bool watches_players() const override { return true; }
  bool particular() const override { return def().measure == Measure::number && !def().growth; }
  Effect effect(const Subject& subject) const override {
    if (by_market_.empty()) return common_effect(subject.side);
    return {by_market_[subject.market].log.get(), by_market_[subject.market].add.get()};
  }

  void pass(Time until) override {
    if (!def().growth) return;
    const Periods periods = periods_of(*def().growth);
    const std::int64_t period = periods.index(until);
    if (period <= period_) return;
    earlier_ = period - period_ > 1 ? gauge_.value(periods.start_of(period - 1)) : latest_;
    latest_ = gauge_.value(periods.start_of(period));
    period_ = period;
  }

  Reading read(const Subject& subject) const override {
    const std::optional<double> value = signal(subject.now, subject.market);
    if (!value) return {value, text("no signal yet from ", gauge_.words())};
    if (def().growth)
      return {value, text(gauge_.words(), " changed by ", rough(100 * *value), "% last period")};
    return {value, text(gauge_.words(), " is ", gauge_.shown(*value))};
  }

  void save(ByteWriter& out) const override { out.put(period_, latest_, earlier_); }
  void load(ByteReader& in) override { in.get(period_, latest_, earlier_); }
  void inherit(const Rule& old, Time /*now*/) override {
    if (!Gauge::measures_alike(old.def(), def())) return;
    latest_ = static_cast<const SignalRule&>(old).latest_;
    earlier_ = static_cast<const SignalRule&>(old).earlier_;
  }

 private:
  struct SharedEffect {
    Shared<double> log;
    Shared<double> add;
  };

  std::optional<double> signal(Time now, MarketId market = 0) const {
    if (!def().growth) return gauge_.value(now, market);
    return latest_ && earlier_.value_or(0) != 0 ? std::optional(*latest_ / *earlier_ - 1) : std::nullopt;
  }

  void refresh(Time now) override {
    if (by_market_.empty()) return set_common_effect(respond(signal(now)));
    if (std::exchange(changes_seen_, world().society.signal_changes) == world().society.signal_changes)
      return;
    for (MarketId market = 1; market < by_market_.size(); ++market) {
      const Effect here = respond(signal(now, market));
      by_market_[market] = {here.log, here.add};
    }
  }

  Gauge gauge_;
  std::vector<SharedEffect> by_market_;
  std::optional<std::uint64_t> changes_seen_;
  std::int64_t period_ = 0;
  std::optional<double> latest_;
  std::optional<double> earlier_;
};

}  // namespace

// One behaviour, under the name that suits the measure.
const RuleDescription rule_types::population = describe_rule<SignalRule>();
const RuleDescription rule_types::signal = describe_rule<SignalRule>();

}  // namespace ducat::model
