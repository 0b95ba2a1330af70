#include <algorithm>
#include <tuple>

#include "model/base/text.hpp"
#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

class PopulationRule final : public Rule {
 public:
  PopulationRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : Rule(def, world, identity), among_(world.census.track(def.among, {})) {
    const auto track = [&](const std::string& stat) {
      return world.census.track(def.segment, def.among,
                                stat.empty() ? StatRef{} : stat_named(world.names, stat));
    };
    members_ = track(def.stat);
    divisor_ = track(def.per_stat);
    if (def.growth) period_ = periods_of(*def.growth).index(identity.since);
  }

  bool watches_players() const override { return true; }

  void pass(Time until) override {
    if (!def().growth) return;
    const Periods periods = periods_of(*def().growth);
    const std::int64_t period = periods.index(until);
    if (period <= period_) return;
    earlier_ = period - period_ > 1 ? measure(periods.start_of(period - 1)) : latest_;
    latest_ = measure(periods.start_of(period));
    period_ = period;
  }

  Reading read(const Subject& subject) const override {
    const std::optional<double> value = signal(subject.now);
    if (!value) return {value, text("no signal yet from ", subject_words())};
    if (def().growth)
      return {value, text(subject_words(), " changed by ", rough(100 * *value), "% last period")};
    const std::string amount = def().measure == Measure::share ? rough(100 * *value) + "%" : rough(*value);
    return {value, text(subject_words(), " is ", amount)};
  }

  void save(ByteWriter& out) const override { out.put(period_, latest_, earlier_); }
  void load(ByteReader& in) override { in.get(period_, latest_, earlier_); }

  void inherit(const Rule& old, Time /*now*/) override {
    const auto measured = [](const RuleDef& of) {
      return std::tie(of.measure, of.segment, of.among, of.stat, of.per_stat, of.growth);
    };
    if (measured(old.def()) != measured(def())) return;
    latest_ = static_cast<const PopulationRule&>(old).latest_;
    earlier_ = static_cast<const PopulationRule&>(old).earlier_;
  }

 private:
  std::optional<double> measure(Time now) const {
    const Census& census = world().census;
    const auto inside = static_cast<double>(census.count(members_));
    const double outside = std::max(static_cast<double>(census.count(among_)) - inside, 0.0);
    const auto quotient = [](double top, double bottom) {
      return bottom != 0 ? std::optional(top / bottom) : std::nullopt;
    };
    if (def().measure == Measure::count) return inside;
    if (def().measure == Measure::share) return quotient(inside, inside + outside);
    if (def().measure == Measure::ratio) return inside / std::max(outside, 1.0);
    if (inside == 0) return std::nullopt;
    if (!def().per_stat.empty()) return quotient(census.sum(members_, now), census.sum(divisor_, now));
    return census.sum(members_, now) / (def().measure == Measure::mean ? inside : 1);
  }

  std::optional<double> signal(Time now) const {
    if (!def().growth) return measure(now);
    return latest_ && earlier_.value_or(0) != 0 ? std::optional(*latest_ / *earlier_ - 1) : std::nullopt;
  }

  std::string subject_words() const {
    const std::string players =
        text(def().segment, " players", def().among == "all" ? "" : " among " + def().among);
    if (def().measure == Measure::count) return "the number of " + players;
    if (def().measure == Measure::share) return "the share of " + players;
    if (def().measure == Measure::ratio) return "the ratio to the rest of " + players;
    if (!def().per_stat.empty()) return text(def().stat, " per ", def().per_stat, " of ", players);
    return text(def().measure == Measure::sum ? "the total " : "the mean ", def().stat, " of ", players);
  }

  void refresh(Time now) override { set_common_effect(respond(signal(now))); }

  Census::Tally among_;
  Census::Tally members_;
  Census::Tally divisor_;
  std::int64_t period_ = 0;
  std::optional<double> latest_;
  std::optional<double> earlier_;
};

}  // namespace

std::unique_ptr<Rule> make_population(const RuleDef& def, const World& world, const RuleIdentity& identity) {
  return std::make_unique<PopulationRule>(def, world, identity);
}

}  // namespace ducat::model
