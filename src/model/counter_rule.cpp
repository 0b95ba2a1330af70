#include "model/counter_rule.hpp"

namespace ducat::model {

[[gnu::noinline]] double CounterRule::log_of_aged(Cell cell) const {
  return log_at(math::at_least(aged(cell), floor_));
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
