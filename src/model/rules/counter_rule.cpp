#include "model/rules/counter_rule.hpp"

namespace ducat::model {

[[gnu::noinline]] Count CounterRule::count_aged(Cell cell) const {
  const double level = math::at_least(aged(cell), floor_);
  return {level, log_at(level)};
}

void CounterRule::derive() {
  untouched_level_.set(level(untouched_));
  untouched_log_.set(log_at(untouched_level_.get()));
  gain_.set(scale_.get() * slope_);
  bias_.set(offset_.get() - origin_.get() * slope_);
  least_log_.set(slope_ > 0 ? log_at(floor_) : low_);
  most_log_.set(slope_ < 0 ? log_at(floor_) : high_);
}

}  // namespace ducat::model
