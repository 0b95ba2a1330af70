// Bounds and shared counters can give profit several humps, so quantities are doubled over the whole range
// and every hump among those samples is climbed.
#include "lab/routes/peak.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "model/base/basics.hpp"

namespace ducat::lab::routes {
namespace {

/// Each of the two orders is rounded, so a profit is less than this below its smooth curve.
constexpr Money rounding_coins = 2;
constexpr std::int64_t plateau_units = 64;
/// A haul is given up once it returns less than this share of its outlay, and that share is still falling.
constexpr double hopeless_return = 0.01;

class PeakSearch {
 public:
  explicit PeakSearch(const std::function<Outcome(std::int64_t)>& attempt) : attempt_(attempt) {}

  Peak run() {
    const std::vector<std::int64_t> samples = sample();
    for (std::size_t index = 0; index < samples.size(); ++index) {
      const std::int64_t here = samples[index];
      const std::int64_t low = index == 0 ? here : samples[index - 1];
      const std::int64_t high = index + 1 == samples.size() ? here : samples[index + 1];
      if ((low == here || profit(low) < profit(here)) && profit(here) >= profit(high)) climb(low, here, high);
    }
    if (best_.quantity == 0) return {};
    cross_plateau(-1);
    cross_plateau(1);
    Peak peak = best_;
    peak.next_refusal = at(peak.quantity + 1).refusal;
    return peak;
  }

 private:
  const Outcome& at(std::int64_t quantity) {
    const auto known = tried_.find(quantity);
    if (known != tried_.end()) return known->second;
    const Outcome& outcome = tried_.emplace(quantity, attempt_(quantity)).first->second;
    const Money gain = outcome.profit() - best_.outcome.profit();
    if (outcome.refusal == Code::ok && (gain > 0 || (gain == 0 && quantity < best_.quantity))) {
      best_ = {quantity, outcome};
    }
    return outcome;
  }

  bool accepted(std::int64_t quantity) { return at(quantity).refusal == Code::ok; }
  Money profit(std::int64_t quantity) {
    return accepted(quantity) ? at(quantity).profit() : -2 * model::limits::total;
  }
  double returned(std::int64_t quantity) {
    const Outcome& outcome = at(quantity);
    return outcome.paid == 0 ? model::infinity
                             : static_cast<double>(outcome.received) / static_cast<double>(outcome.paid);
  }

  /// Powers of two, and then the most that is accepted.
  std::vector<std::int64_t> sample() {
    std::vector<std::int64_t> samples;
    std::int64_t quantity = 1;
    for (; accepted(quantity); quantity *= 2) {
      samples.push_back(quantity);
      if (quantity > 1 && returned(quantity) < std::min(hopeless_return, returned(quantity / 2)))
        return samples;
    }
    if (samples.empty()) return samples;
    const std::int64_t most = most_accepted(samples.back(), quantity);
    if (most > samples.back()) samples.push_back(most);
    return samples;
  }

  std::int64_t most_accepted(std::int64_t low, std::int64_t refused) {
    // Most often the bound is an order's own, and trying those first saves a bisection of long walks.
    for (const std::int64_t cap : {model::limits::walked_quantity, model::limits::quantity}) {
      if (low < cap && cap < refused && accepted(cap) && !accepted(cap + 1)) return cap;
    }
    while (refused - low > 1) {
      const std::int64_t middle = low + (refused - low) / 2;
      (accepted(middle) ? low : refused) = middle;
    }
    return low;
  }

  /// Narrows a bracket whose `top` is no lower than its ends.
  void climb(std::int64_t low, std::int64_t top, std::int64_t high) {
    if (top == high && top > low && profit(top - 1) <= profit(top) - rounding_coins) return;  // still rising
    while (top - low > 1 || high - top > 1) {
      const bool left = top - low > high - top;
      const std::int64_t probe = left ? low + (top - low) / 2 : top + (high - top) / 2;
      if (profit(probe) > profit(top) || (left && profit(probe) == profit(top))) {
        (left ? high : low) = top;
        top = probe;
      } else {
        (left ? low : high) = probe;
      }
    }
  }

  /// Rounding makes the top of a hump ragged. Past a drop that rounding cannot explain, nothing is better.
  void cross_plateau(std::int64_t step) {
    std::int64_t quantity = best_.quantity;
    for (std::int64_t steps = 0; steps < plateau_units; ++steps) {
      quantity += step;
      if (quantity < 1 || profit(quantity) <= best_.outcome.profit() - rounding_coins) return;
    }
  }

  const std::function<Outcome(std::int64_t)>& attempt_;
  std::map<std::int64_t, Outcome> tried_;
  Peak best_;
};

}  // namespace

Peak find_peak(const std::function<Outcome(std::int64_t)>& attempt) { return PeakSearch(attempt).run(); }

}  // namespace ducat::lab::routes
