#include <algorithm>
#include <tuple>

#include "model/base/text.hpp"
#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

class PopulationRule final : public Rule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    constexpr std::array measures{Measure::count, Measure::share, Measure::ratio, Measure::sum,
                                  Measure::mean};
    const auto* const found = std::find(measures.begin(), measures.end(), rule.measure);
    std::ptrdiff_t place = found == measures.end() ? 0 : found - measures.begin();
    const bool measured =
        keys.choice(RuleKeys::need("measure"), place, {"count", "share", "ratio", "sum", "mean"});
    rule.measure = measures.begin()[place];
    keys.segment("segment", rule.segment, of_stat(rule));
    keys.segment("among", rule.among, true);
    keys.period("growth", rule.growth);
    if (of_stat(rule)) {
      keys.name(RuleKeys::need("stat"), rule.stat, limits::stat_name_bytes);
      keys.name("per_stat", rule.per_stat, limits::stat_name_bytes);
    }
    for (const char* key : {"stat", "per_stat"}) {
      if (keys.has(key) && measured && !of_stat(rule)) keys.error(key, "needs the measure 'sum' or 'mean'");
    }
    if ((rule.stat + rule.per_stat).find("{item}") != std::string::npos)
      keys.error("", "cannot use {item} in a stat: only a 'player' rule can");
    keys.response(rule.response, true);
  }

  static RuleTraits traits(const RuleDef& rule) {
    const double most = rule.measure == Measure::share && !rule.growth ? 1 : infinity;
    return {.ignores_item_names = true,
            .ends = {{rule.growth || of_stat(rule) ? -infinity : 0, most}},
            .usual_ends = {{rule.growth ? -1 : 0, most}}};
  }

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
  static bool of_stat(const RuleDef& rule) {
    return rule.measure == Measure::sum || rule.measure == Measure::mean;
  }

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

const RuleDescription rule_types::population = describe_rule<PopulationRule>();

}  // namespace ducat::model
