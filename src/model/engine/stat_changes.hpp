// What a stats, import or mission event would make of a player's stats, worked out before anything changes.
#pragma once

#include "model/engine/state.hpp"

namespace ducat::model {

class StatChanges {
 public:
  StatChanges(State& state, const PlayerRecord& player) : state_(state), player_(player) {}

  Result<void> add(StatId stat, Action action, double amount);
  /// Call once all have been added.
  Result<void> finish();

  bool any() const { return !values_.empty() || played_ != played_now(); }
  /// The stats that change, but for hours_played.
  std::span<const StatValue> values() const { return values_; }
  void apply(PlayerRecord& player) const;

 private:
  struct Step {
    StatId stat;
    bool adds;
    double amount;
    std::size_t place;
  };

  Span played_now() const { return player_.played_at(state_.now.get()); }

  State& state_;
  const PlayerRecord& player_;
  Span played_ = played_now();
  std::vector<Step> steps_;
  std::vector<StatValue> values_;
};

Result<void> check_stat_value(std::string_view name, double value);

}  // namespace ducat::model
