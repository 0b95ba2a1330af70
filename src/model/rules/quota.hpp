// What the three modes of quota share.
#pragma once

#include "model/rules/counter_rule.hpp"

namespace ducat::model {

/// As it stands, a quota that resets. The other modes change how a cell ages.
class QuotaRule : public PeriodCount {
 public:
  QuotaRule(const RuleDef& def, const World& world, const RuleIdentity& identity);

  /// In units a period, for the players that there are now.
  double quota() const;
  void set_quota(double quota, Time now);

  bool watches_players() const override { return def().per_players.has_value(); }
  Reading read_level(double level) const override;
  void save(ByteWriter& out) const override;
  void load(ByteReader& in) override;
  void inherit(const Rule& old, Time now) override;

 protected:
  /// What the quota counts as in the exponent.
  double counted_quota() const { return def().relative ? 1 : quota(); }
  void restamp(Time now) override;
  void publish_unit_weight();

  /// The exponents that `min` and `max` allow.
  double least_exponent_ = -infinity;
  double most_exponent_ = infinity;

 private:
  double stated_quota_;
  Census::Tally players_;
};

}  // namespace ducat::model
