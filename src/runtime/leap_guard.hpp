// From the host's clock, which may step either way, to the economy's.
#pragma once

#include <algorithm>
#include <utility>

#include "model/basics.hpp"

namespace ducat::runtime {

/// While a leap is held, the economy's clock runs on at the host's rate, that far behind it.
class LeapGuard {
 public:
  explicit LeapGuard(model::Time now = 0, model::Span held = 0) : goal_(now), held_(held) {}

  /// Returns whether this reading is a new leap.
  bool follow(model::Time reading, model::Span max_leap) {
    const model::Span gap = reading - goal_;
    const bool leaps = gap - held_ > max_leap;
    if (gap <= max_leap) {
      held_ = 0;  // also when the host's clock has been put right
    } else if (leaps || gap < held_) {
      held_ = gap;
    }
    goal_ = std::max(goal_, reading - held_);
    return leaps;
  }
  void confirm() { goal_ += std::exchange(held_, 0); }

  /// Where the economy's clock should be.
  model::Time goal() const { return goal_; }
  model::Span held() const { return held_; }

 private:
  model::Time goal_;
  model::Span held_;
};

}  // namespace ducat::runtime
