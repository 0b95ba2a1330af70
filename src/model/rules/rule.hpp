// What every rule is. Multipliers are kept as logarithms, so that they add.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "model/base/bytes.hpp"
#include "model/base/math.hpp"
#include "model/pricing/unit_price.hpp"
#include "model/rules/description.hpp"
#include "model/state/census.hpp"
#include "model/state/flow_ledger.hpp"
#include "model/state/player_prices.hpp"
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
  const PlayerRecord* account = nullptr;  ///< see Players::holder_of
  double scale = 1;                       ///< a line's own base price ÷ the listed one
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
  const FlowLedger& flows;
  const PlayerPrices& player_prices;
  std::span<const ItemId> basket;  ///< ascending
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
  Effect common_effect(Side side) const {
    return {side == Side::sell && mirrors_ ? -log_.get() : log_.get(), add_.get()};
  }
  virtual Effect effect(const Subject& subject) const { return common_effect(subject.side); }
  bool rests_on_bound(double log) const { return log <= min_log_ || log >= max_log_; }
  virtual Reading read(const Subject& /*subject*/) const { return {}; }

  /// Whether the next three hooks, and `publish` after a player's event, have anything to do.
  virtual bool watches_players() const { return false; }
  /// Ends the periods that end by `until`. Players have not changed since the last call.
  virtual void pass(Time /*until*/) {}
  /// Players or reported counts have just changed.
  virtual void observe(Time /*now*/) {}
  virtual void mission_completed(Id /*mission*/, double /*count*/, Time /*now*/) {}
  /// For a governor: a line of what it covers. Undoing one is a negative total.
  virtual void traded(Side /*side*/, Money /*total*/, Time /*ordered_at*/) {}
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
  /// Makes what raises buy prices lower sell prices.
  void mirror_sell_side() { mirrors_ = true; }
  double clamp_log(double log) const { return math::clamp(log, min_log_, max_log_); }
  double min_log() const { return min_log_; }
  double max_log() const { return max_log_; }
  /// By the rule's `factor`, `slope`, `elasticity` or `add`. No signal has no effect.
  Effect respond(double signal) const;
  Effect respond(std::optional<double> signal) const { return signal ? respond(*signal) : Effect{}; }
  const World& world() const { return world_; }
  Periods periods_of(Period period) const {
    return Periods::aligned(identity_.anchor, period, world_.config.settings.zone);
  }

 private:
  Shared<double> log_;
  Shared<double> add_;
  Shared<bool> scheduled_;
  bool mirrors_ = false;
  const Segment* for_segment_;
  double min_log_;
  double max_log_;
  Response response_;
  double response_log_;  ///< of its factor, or for an elasticity of its pivot
  const RuleDef& def_;
  const World& world_;
  RuleIdentity identity_;
};

// In the header, so that a rule's `effect` is one call.
inline Effect Rule::respond(double signal) const {
  if (response_.shape == Response::Shape::elasticity) {
    if (signal <= 0) return {};
    return {clamp_log(response_.amount * (math::quick_log(math::at_most(signal, 1e300)) - response_log_))};
  }
  const double steps = math::clamp((signal - response_.pivot) / response_.per, -1e300, 1e300);
  switch (response_.shape) {
    case Response::Shape::factor: return {clamp_log(response_log_ * steps)};
    case Response::Shape::slope: return {clamp_log(math::quick_log(1 + response_.amount * steps))};
    case Response::Shape::add: return {0, math::clamp(response_.amount * steps, -1e300, 1e300)};
    default: return {};
  }
}

std::unique_ptr<Rule> make_rule(const RuleDef& def, const World& world, const RuleIdentity& identity);

/// Each type's file defines its `rule_types::NAME`.
struct RuleDescription {
  void (*keys)(RuleKeys& keys, RuleDef& rule);
  RuleTraits (*traits)(const RuleDef& rule);  ///< also asked of a rule whose keys had errors
  decltype(&make_rule) make;
};
namespace rule_types {
#define DUCAT_DECLARE(name, counter) extern const RuleDescription name;
DUCAT_RULE_TYPES(DUCAT_DECLARE)
#undef DUCAT_DECLARE
}  // namespace rule_types

/// Of a class with static `keys` and `traits`.
template <class Type>
constexpr RuleDescription describe_rule() {
  return {Type::keys, Type::traits, [](const RuleDef& def, const World& world, const RuleIdentity& identity) {
            return std::unique_ptr<Rule>(std::make_unique<Type>(def, world, identity));
          }};
}

/// Where a multiplier ends up that takes this factor again and again.
constexpr double compounded(double factor) { return factor < 1 ? 0 : factor > 1 ? infinity : 1; }

}  // namespace ducat::model
