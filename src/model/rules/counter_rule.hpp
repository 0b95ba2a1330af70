// Rules that count trades. A counter's level is worked out when it is read, from its cell and the clock.
#pragma once

#include "model/pricing/walk.hpp"
#include "model/rules/rule.hpp"
#include "model/state/counter_key.hpp"

namespace ducat::model {

/// A counter, as a price needs it.
struct Count {
  double level;
  double log;  ///< if the rule's pricing is linear
};

class CounterRule : public Rule, public LevelCurve {
 public:
  enum class Pricing : std::uint8_t {
    none,
    linear,  ///< the logarithm is a straight line of the level, so a line of units has a closed form
    walked,
  };
  struct Spill {
    MarketId market;
    double share;
  };

  CounterRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : Rule(def, world, identity), low_(min_log()), high_(max_log()) {}

  // For readers too.

  double level(Cell cell) const {
    if (cell.stamp == stamp_.get()) [[likely]]
      return current_level(cell.value);
    return cell.stamp == 0 ? untouched_level_.get() : math::at_least(aged(cell), floor_);
  }
  /// `log_at(level(cell))` in fewer steps, so perhaps not to the last bit.
  double log_of(Cell cell) const {
    if (cell.stamp != stamp_.get()) [[unlikely]]
      return cell.stamp == 0 ? untouched_log_.get() : count_aged(cell).log;
    return current_log(cell.value);
  }
  /// Both of those.
  Count count(Cell cell) const {
    if (cell.stamp != stamp_.get()) [[unlikely]]
      return cell.stamp == 0 ? Count{untouched_level_.get(), untouched_log_.get()} : count_aged(cell);
    return {current_level(cell.value), current_log(cell.value)};
  }
  /// What one unit adds to the level, unless the rule weighs.
  double step(Side side) const { return per_unit_[index_of(side)].get(); }
  double weighed_step(Side side, double worth) const {
    return math::clamp(step(side) * math::at_most(worth / per_value_, 1e100), -1e100, 1e100);
  }
  double clamp_level(double level) const { return math::clamp(level, floor_, ceiling_); }
  Cell cell_at(double level) const { return {(level + origin_.get()) * unscale_.get(), stamp_.get()}; }
  Cell cell_plus(Cell cell, double amount) const { return cell_at(clamp_level(level(cell) + amount)); }

  Pricing pricing() const { return pricing_; }
  double log_at(double level) const { return math::clamp(level * slope_ + offset_.get(), low_, high_); }
  Ramp ramp(double level, double step) const {
    return {level * slope_ + offset_.get(), step * slope_, low_, high_};
  }
  virtual Effect effect_at(double level) const { return {pricing_ == Pricing::linear ? log_at(level) : 0}; }
  Effect effect_of_level(double level) const final { return effect_at(clamp_level(level)); }
  bool prices(Side side) const { return pricing_ != Pricing::none && includes(sides_, side); }
  bool limits(Side side) const { return limits_[index_of(side)]; }
  bool moves(Side side) const { return step(side) != 0; }
  /// Whether a unit's step depends on its worth.
  bool weighs() const { return weighs_; }
  /// Whether a step is for each coin of a line, and not for each unit.
  bool counts_coins() const { return counts_coins_; }
  /// How many more units or coins it allows, if it limits that side.
  virtual double room(double /*level*/, Side /*side*/) const { return infinity; }
  /// When that next grows by itself, or `never`.
  virtual Time more_room_at(double /*room*/, Side /*side*/, Time /*now*/) const { return never; }

  // For the writer.

  /// The level that a reset gives.
  virtual double fresh_level() const { return 0; }
  /// How much of a move made at `at` a refund takes back.
  virtual double still_counted(double moved, Time /*at*/, Time /*now*/) const { return moved; }
  /// Whether how much of a move remains depends on the level that it started from.
  bool drains() const { return drains_; }
  /// Then this is where a level of that time would stand now, had nobody traded.
  virtual double left_alone(double level, Time /*at*/, Time /*now*/) const { return level; }
  /// Whether the cell will always read as an untouched one does, so that dropping it changes nothing.
  virtual bool spent(Cell cell) const { return level(cell) == level({}); }
  /// The other markets that a trade in this one reaches.
  bool spills() const { return spills_; }
  virtual std::span<const Spill> spill_from(MarketId /*market*/) const { return {}; }
  virtual Reading read_level(double /*level*/) const { return {}; }
  /// Whether it is a SalesTally, which is bookkeeping and no part of any price.
  bool is_tally() const { return is_tally_; }

  void save(ByteWriter& out) const override { out.put(untouched_); }
  void load(ByteReader& in) override { in.get(untouched_); }
  /// Makes untouched counters stand at this level now.
  void set_untouched(double level) {
    untouched_ = cell_at(clamp_level(level));
    derive();
  }

 protected:
  /// The level of a cell with an older stamp. For readers too.
  virtual double aged(Cell cell) const = 0;
  /// Publishes the stamp, and whatever else changes with time.
  virtual void restamp(Time now) = 0;
  void refresh(Time now) final {
    restamp(now);
    derive();
  }
  /// Counts periods from 1, or stays 1 for a rule without a period.
  std::int64_t period_stamp(Time time) const {
    if (!def().period) return 1;
    const Periods periods = periods_of(*def().period);
    return periods.index(time) - periods.index(identity().since) + 1;
  }

 private:
  double current_level(double value) const {
    return math::at_least(value * scale_.get() - origin_.get(), floor_);
  }
  double current_log(double value) const {
    return math::clamp(value * gain_.get() + bias_.get(), least_log_.get(), most_log_.get());
  }
  Count count_aged(Cell cell) const;
  void derive();

  // What `log_of` needs, worked out from the fields below.
  Shared<double> gain_;
  Shared<double> bias_;
  Shared<double> least_log_;
  Shared<double> most_log_;
  Shared<double> untouched_log_;

 protected:
  // A current cell's level is value × scale - origin, and its logarithm is level × slope + offset.
  Shared<std::int64_t> stamp_{1};
  Shared<double> scale_{1};
  Shared<double> origin_;
  double floor_ = -infinity;
  double slope_ = 0;
  Shared<double> offset_;
  double low_;
  double high_;
  double ceiling_ = infinity;
  Shared<double> unscale_{1};
  Shared<double> untouched_level_;
  std::array<Shared<double>, 2> per_unit_;
  double per_value_ = def().per_value.value_or(0);
  Cell untouched_{0, 1};
  Pricing pricing_ = Pricing::none;
  Sides sides_ = def().side;
  std::array<bool, 2> limits_{};
  bool spills_ = def().spill > 0;
  bool weighs_ = per_value_ != 0;
  bool counts_coins_ = def().coins.has_value();
  bool is_tally_ = false;
  bool drains_ = false;
};

/// A count of units on some sides that starts again each period, if the rule has one.
class PeriodCount : public CounterRule {
 public:
  PeriodCount(const RuleDef& def, const World& world, const RuleIdentity& identity, Sides counted)
      : CounterRule(def, world, identity) {
    floor_ = 0;
    for (const Side side : {Side::buy, Side::sell})
      per_unit_[index_of(side)].set(includes(counted, side) ? 1 : 0);
  }

  double still_counted(double moved, Time at, Time now) const override {
    return period_stamp(at) == period_stamp(now) ? moved : 0;
  }

 protected:
  double aged(Cell /*cell*/) const override { return 0; }
  void restamp(Time now) override { stamp_.set(period_stamp(now)); }
};

}  // namespace ducat::model
