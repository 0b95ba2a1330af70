// A rule that moves its multiplier until a measure is at its target, and works out for itself by how much.
#pragma once

#include "model/rules/gauge.hpp"

namespace ducat::model {

class GovernorRule final : public Rule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule);
  static RuleTraits traits(const RuleDef& rule);

  GovernorRule(const RuleDef& def, const World& world, const RuleIdentity& identity);

  GovernorStatus status() const;
  Reading read(const Subject& subject) const override;
  bool watches_players() const override { return true; }
  void pass(Time until) override;
  void traded(Side side, Money total) override;
  void save(ByteWriter& out) const override;
  void load(ByteReader& in) override;
  void inherit(const Rule& old, Time now) override;

 private:
  /// The period's trade in what it covers.
  struct Takings {
    std::array<double, 2> coins{};  ///< by side
    std::int64_t lines = 0;
  };
  /// Where a run of steps in one direction began.
  struct Start {
    double log = 0;
    std::optional<double> takings;  ///< for each player
  };

  template <class Self, class Code>
  static void fields(Self& self, const Code& code);
  void end_period(Time end, const Takings& takings);
  double wanted_step(Time end, double measure, const Takings& takings) const;
  double response(double takings) const;
  void refresh(Time now) override;

  Gauge gauge_;
  std::int64_t period_;
  Takings takings_;
  double log_ = 0;
  double step_ = 0;  ///< the latest
  GovernorState state_ = GovernorState::no_data;
  std::optional<double> measure_;  ///< at the latest period's end
  std::optional<double> target_;
  Start run_;
};

}  // namespace ducat::model
