// From the host's clock, which may step either way, to the economy's, which never goes back or stands still.
#pragma once

#include <optional>
#include <utility>

#include "model/spec/clock_state.hpp"

namespace ducat::runtime {

class LeapGuard {
 public:
  using State = model::ClockState;

  LeapGuard() = default;
  explicit LeapGuard(State state) : state_(state) {}
  LeapGuard(model::Time now, model::Time settled);

  /// `steady` is a monotonic clock's reading, if this one is the system's. Returns whether it is a new leap.
  bool follow(model::Time reading, model::Span max_leap, std::optional<model::Span> steady = {});
  void confirm() { state_.goal += std::exchange(state_.held, 0); }

  const State& state() const { return state_; }
  model::Time goal() const { return state_.goal; }
  model::Span held() const { return state_.held; }
  /// How far the host's clock is behind the economy's, unless that is too little to matter.
  model::Span behind() const;

 private:
  model::Span guess_elapsed(model::Time reading, model::Span max_leap) const;
  void settle(model::Time before);

  State state_;
  std::optional<model::Span> steady_;
};

}  // namespace ducat::runtime
