// How far a rule can ever move a price.
#pragma once

#include <algorithm>

#include "model/spec/config.hpp"

namespace ducat::lab::audit {

struct Interval {
  double low = 0;
  double high = 0;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

/// It may be wider than the truth, and is never narrower.
struct Reach {
  Interval multiplier{1, 1};
  Interval addition;
};

Reach reach_of(const model::RuleDef& rule);

}  // namespace ducat::lab::audit
