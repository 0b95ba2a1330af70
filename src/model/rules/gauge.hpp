// The measures that signal rules follow, governors hold and gates open on.
#pragma once

#include "model/rules/rule.hpp"

namespace ducat::model {

/// It is the writer's.
class Gauge {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule);
  static bool is_ranked(Measure measure);
  static bool is_of_stat(Measure measure);
  static bool measures_alike(const RuleDef& one, const RuleDef& other);

  /// With `robust`, the mean, the sum and percentiles leave out players who have 0 or less, and count nobody
  /// as more than the 99th percentile, or four times the 90th.
  Gauge(const RuleDef& def, const World& world, bool robust = false);

  /// None while there is nothing to measure. A named number that a market lacks is the world's.
  std::optional<double> value(Time now, MarketId market = 0) const;
  /// How many are measured.
  std::int64_t players() const;
  /// The sum of the stat among them, as robust as the value. None unless the measure is of one stat.
  std::optional<double> stat_sum(Time now) const;
  /// As "the mean gold of active players".
  std::string words() const;
  std::string shown(double value) const;

 private:
  std::optional<double> of_players() const;
  std::optional<double> of_stat(Time now) const;
  std::optional<double> net_flow(Time now) const;
  const std::string& currency() const;

  const RuleDef& def_;
  const World& world_;
  bool robust_;
  Census::Tally among_;
  Census::Tally members_;
  Census::Tally divisor_;
  Id name_ = 0;  ///< of the item or the number
  mutable std::int64_t flow_hour_ = long_ago;
  mutable std::optional<double> flow_;
};

}  // namespace ducat::model
