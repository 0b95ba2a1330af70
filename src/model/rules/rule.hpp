// What every rule is. Multipliers are kept as logarithms, so that they add.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "model/base/bytes.hpp"
#include "model/base/math.hpp"
#include "model/pricing/unit_price.hpp"
#include "model/state/census.hpp"
#include "model/state/society.hpp"

namespace ducat::model {

/// What is being priced, where, when and for whom.
struct Subject {
  Time now;
  const PlayerRecord* player;
  ItemId item;
  FamilyId family;
  MarketId market;
  Side side;
};

/// What a rule may use for as long as it lives.
struct World {
  const Config& config;
  std::span<const ItemId> items;  ///< of config.items
  Names& names;
  Census& census;
  const Society& society;
  RetireList& retired;
  Time start;
  std::uint64_t secret;  ///< for random paths; 0 for none
};

/// What ties a rule to its counters through changes of configuration.
struct RuleIdentity {
  std::uint32_t lineage = 0;  ///< the same until the rule restarts
  std::uint32_t edition = 0;  ///< the same while its cells mean the same
  Time born = 0;              ///< when the lineage began
  Time since = 0;             ///< when the edition began
  Id name = 0;
  Time anchor = 0;  ///< of its periods
};

/// For explanations.
struct Reading {
  std::optional<double> signal;
  std::string reason;
};

/// The writer calls the hooks. Readers call only `acts_for` and `effect`, which use what `publish` left.
class Rule {
 public:
  Rule(const RuleDef& def, const World& world, const RuleIdentity& identity);
  Rule(const Rule&) = delete;
  Rule& operator=(const Rule&) = delete;
  virtual ~Rule() = default;

  const RuleDef& def() const { return def_; }
  const RuleIdentity& identity() const { return identity_; }
  /// Whether it acts for everyone at all times.
  bool unconditional() const { return for_segment_ == nullptr && !def_.from && !def_.until; }
  bool scheduled() const { return scheduled_.get(); }
  bool acts_for(const Subject& subject) const {
    return scheduled_.get() &&
           (for_segment_ == nullptr || for_segment_->admits(*subject.player, subject.now));
  }
  /// Whether `effect` depends on the subject. If not, it is `common_effect`.
  virtual bool particular() const { return false; }
  Effect common_effect() const { return {log_.get(), add_.get()}; }
  virtual Effect effect(const Subject& /*subject*/) const { return common_effect(); }
  bool rests_on_bound(double log) const { return log <= min_log_ || log >= max_log_; }
  virtual Reading read(const Subject& /*subject*/) const { return {}; }

  /// Whether the next three hooks, and `publish` after a player's event, have anything to do.
  virtual bool watches_players() const { return false; }
  /// Ends the periods that end by `until`. Players have not changed since the last call.
  virtual void pass(Time /*until*/) {}
  /// Players or reported counts have just changed.
  virtual void observe(Time /*now*/) {}
  virtual void mission_completed(Id /*mission*/, double /*count*/, Time /*now*/) {}
  virtual void influence_changed(MarketId /*market*/) {}
  /// Brings what readers see up to `now`. They wait meanwhile, so slow work belongs in `pass`.
  void publish(Time now);

  /// The rule's own state, which no cell holds.
  virtual void save(ByteWriter& /*out*/) const {}
  virtual void load(ByteReader& /*in*/) {}
  /// Takes what still applies from a rule of the same name and type but another definition.
  virtual void inherit(const Rule& /*old*/, Time /*now*/) {}

 protected:
  virtual void refresh(Time now) = 0;
  void set_common_effect(Effect effect);
  double clamp_log(double log) const { return math::clamp(log, min_log_, max_log_); }
  double min_log() const { return min_log_; }
  double max_log() const { return max_log_; }
  /// By the rule's `factor`, `slope`, `elasticity` or `add`. No signal has no effect.
  Effect respond(double signal) const;
  Effect respond(std::optional<double> signal) const { return signal ? respond(*signal) : Effect{}; }
  const World& world() const { return world_; }
  Periods periods_of(Span length) const { return {identity_.anchor, length}; }

 private:
  Shared<double> log_;
  Shared<double> add_;
  Shared<bool> scheduled_;
  const Segment* for_segment_;
  double min_log_;
  double max_log_;
  Response response_;
  double response_log_;  ///< of its factor, or for an elasticity of its pivot
  const RuleDef& def_;
  const World& world_;
  RuleIdentity identity_;
};

/// One for each type, each in its own file under rules/.
using RuleMaker = std::unique_ptr<Rule>(const RuleDef&, const World&, const RuleIdentity&);
RuleMaker make_demand, make_quota, make_stock, make_ladder, make_limit, make_fixed, make_time, make_random,
    make_mission, make_population, make_player, make_standing;
RuleMaker make_rule;

/// A number as explanations show it: whole, or to a few digits.
std::string rough(double value);

}  // namespace ducat::model
