// A rule that moves its multiplier until a measure is at its target, and works out for itself by how much.
#pragma once

#include "model/rules/gauge.hpp"
#include "model/rules/tracker.hpp"

namespace ducat::model {

/// Prices change how fast money piles up. So each period it picks the drift that closes the gap as fast as
/// its steps can still brake, and steps to get that drift. It keeps no sum of past gaps that could wind up.
class GovernorRule final : public Rule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule);
  static RuleTraits traits(const RuleDef& rule);

  GovernorRule(const RuleDef& def, const World& world, const RuleIdentity& identity);

  GovernorStatus status() const;
  Reading read(const Subject& subject) const override;
  bool watches_players() const override { return true; }
  void pass(Time until) override;
  void traded(Side side, Money total, Time ordered_at) override;
  void save(ByteWriter& out) const override;
  void load(ByteReader& in) override;
  void inherit(const Rule& old, Time now) override;

 private:
  /// The period's trade in what it covers.
  struct Takings {
    double bought = 0;
    double sold = 0;
    std::int64_t lines = 0;
  };

  template <class Self, class Code>
  static void fields(Self& self, const Code& code);
  void end_period(Time end, Takings takings);
  double coin_worth(Time end, double measure, const Takings& takings) const;
  void imagine(Takings& takings, double worth);
  double wanted_step(double excess, double lever) const;
  bool is_futile(double step, const Takings& takings);
  double days() const;
  void refresh(Time now) override;

  Gauge gauge_;
  std::int64_t period_;
  Takings takings_;
  double log_ = 0;
  double step_ = 0;  ///< the latest
  GovernorState state_ = GovernorState::no_data;
  std::optional<double> measure_;  ///< at the latest period's end
  std::optional<double> target_;
  double imagined_ = 0;               ///< in watching: what its prices would have taken off the measure
  Tracker drift_;                     ///< the measure's change in a period; for a flow, the measure itself
  Tracker spending_;                  ///< the logarithm of what each player spends in a period
  std::optional<double> gave_up_at_;  ///< that logarithm, when prices were found to do no good
};

}  // namespace ducat::model
