#include <algorithm>

#include "model/base/text.hpp"
#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

class MissionRule final : public Rule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    const std::initializer_list<std::string_view> measures{"completions", "difference", "ratio", "percent"};
    keys.name(RuleKeys::need("mission"), rule.mission, limits::name_bytes);
    keys.choice("measure", rule.measure, measures);
    keys.segment("among", rule.among, true);
    keys.duration("half_life", rule.half_life);
    keys.warn(rule.measure == Measure::completions ? "among" : "half_life",
              text("has no effect on the measure '", measures.begin()[static_cast<std::size_t>(rule.measure)],
                   '\''));
    keys.response(rule.response, true);
  }

  static RuleTraits traits(const RuleDef& rule) {
    return {.ignores_item_names = true,
            .ends = {{rule.measure == Measure::difference ? -infinity : 0,
                      rule.measure == Measure::percent ? 100 : infinity}}};
  }

  MissionRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : Rule(def, world, identity),
        mission_(world.names[Kind::mission].intern(def.mission)),
        faded_at_(identity.since) {
    if (def.measure != Measure::completions) {
      players_ =
          world.census.track(def.among, {}, stat_named(world.names, text(mission_stat_prefix, def.mission)));
    }
  }

  bool watches_players() const override { return true; }

  void mission_completed(Id mission, double count, Time now) override {
    if (mission != mission_ || !def().half_life) return;
    fading_ = completions(now) + count;
    faded_at_ = now;
  }

  Reading read(const Subject& subject) const override {
    if (def().measure == Measure::completions) {
      return {signal(subject.now), text(rough(completions(subject.now)), def().half_life ? " recent" : "",
                                        " completions of ", def().mission)};
    }
    return {signal(subject.now),
            text(world().census.count_above_zero(players_), " of ", world().census.count(players_),
                 " players have completed ", def().mission)};
  }

  void save(ByteWriter& out) const override { out.put(fading_, faded_at_); }
  void load(ByteReader& in) override { in.get(fading_, faded_at_); }

  void inherit(const Rule& old, Time now) override {
    if (old.def().mission == def().mission) fading_ = static_cast<const MissionRule&>(old).completions(now);
  }

 private:
  double completions(Time now) const {
    if (def().half_life) {
      return fading_ *
             math::halved(static_cast<double>(now - faded_at_) / static_cast<double>(*def().half_life));
    }
    const auto found = world().society.completions.find(mission_);
    return found != world().society.completions.end() ? found->second : 0;
  }

  std::optional<double> signal(Time now) const {
    if (def().measure == Measure::completions) return completions(now);
    const auto everyone = static_cast<double>(world().census.count(players_));
    const auto done = static_cast<double>(world().census.count_above_zero(players_));
    if (def().measure == Measure::difference) return done - (everyone - done);
    if (def().measure == Measure::ratio) return done / std::max(everyone - done, 1.0);
    return everyone > 0 ? std::optional(100 * done / everyone) : std::nullopt;
  }

  void refresh(Time now) override { set_common_effect(respond(signal(now))); }

  Id mission_;
  Census::Tally players_;
  double fading_ = 0;
  Time faded_at_;
};

}  // namespace

const RuleDescription rule_types::mission = describe_rule<MissionRule>();

}  // namespace ducat::model
