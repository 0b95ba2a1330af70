#include "runtime/leap_guard.hpp"

#include <algorithm>

namespace ducat::runtime {
namespace {

/// Ticks from several threads may come this far out of order.
constexpr model::Span jitter = model::second;
constexpr model::Span least_reported = 5 * model::second;
/// A step of up to this much is a correction, which the economy's clock makes too.
constexpr model::Span small_step = model::minute;
constexpr model::Span longest_trial = model::day;

}  // namespace

LeapGuard::LeapGuard(model::Time now, model::Time settled)
    : state_{now, now, 0, settled, now, std::clamp<model::Span>(now - settled, 0, longest_trial)} {}

bool LeapGuard::follow(model::Time reading, model::Span max_leap, std::optional<model::Span> steady) {
  const bool steps_back = reading < state_.reading - jitter;
  if (!steps_back) reading = std::max(reading, state_.reading);  // or the way forward would count twice
  const bool is_checked = steady && steady_;
  const model::Span elapsed = is_checked ? *steady - *steady_ : guess_elapsed(reading, max_leap);
  const bool stays_held = state_.held > 0 && !steps_back;
  const model::Span allowed =
      is_checked || stays_held ? std::min(small_step, std::max(max_leap, jitter)) : max_leap;
  const model::Span gap = reading - state_.goal;
  const model::Span held = gap - elapsed > allowed ? gap - elapsed : 0;
  const bool leaps = held - state_.held > allowed;
  const model::Time before = std::min(state_.goal, state_.reading);
  if (held > 0 || gap < -small_step) {
    state_.goal += elapsed;
  } else if (gap >= 0) {
    state_.goal = reading;
  } else if (gap < -jitter) {
    state_.goal += elapsed - elapsed / 10;  // slowly enough for the host's clock to catch up
  }
  if (steps_back) state_.peak = state_.reading;
  state_.held = held;
  state_.reading = reading;
  steady_ = steady;
  settle(before);
  return leaps;
}

model::Span LeapGuard::behind() const {
  return state_.goal - state_.reading > least_reported ? state_.goal - state_.reading : 0;
}

/// While the two clocks are apart, only the host's own steps say how much time passes.
model::Span LeapGuard::guess_elapsed(model::Time reading, model::Span max_leap) const {
  const bool comes_back = state_.reading < state_.peak && reading >= state_.peak;
  const model::Span step = reading - (comes_back ? state_.peak : state_.reading);
  if (step < 0 || step > max_leap) return 0;
  const bool is_still_behind = state_.goal - reading > step / 100;  // if not, the step was a correction
  return state_.held > 0 || is_still_behind ? step : 0;
}

/// A step counts once the clock has gone on from it for as long again, or for a day.
void LeapGuard::settle(model::Time before) {
  const model::Time now = std::min(state_.goal, state_.reading);
  state_.longest_step = std::max(state_.longest_step, now - before);
  if (now < state_.unsettled - jitter) {
    state_.unsettled = now;
    state_.must_last = state_.longest_step = 0;
  } else if (now - state_.unsettled >= state_.must_last) {
    state_.settled = std::max(state_.settled, std::exchange(state_.unsettled, now));
    state_.must_last = std::min(std::exchange(state_.longest_step, 0), longest_trial);
  }
}

}  // namespace ducat::runtime
