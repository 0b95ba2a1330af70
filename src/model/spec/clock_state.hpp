// What ties the economy's clock to the host's. It outlasts a restart, and a cluster's nodes share it.
#pragma once

#include "model/base/basics.hpp"

namespace ducat::model {

struct ClockState {
  Time goal = 0;              ///< where the economy's clock should be
  Time reading = 0;           ///< the host's latest
  Span held = 0;              ///< a leap that is not followed: the economy's clock runs that far behind
  Time settled = long_ago;    ///< the clock has been here, and has gone on since
  Time unsettled = long_ago;  ///< the next such time
  Span must_last = 0;         ///< for how long the clock must go on from there
  Span longest_step = 0;      ///< since then
  Time peak = long_ago;       ///< the reading before the latest step back
};

/// Calls `code` with all of them, in the order in which they are stored.
template <class State, class Code>
void clock_fields(State& clock, const Code& code) {
  code(clock.goal, clock.reading, clock.held, clock.settled, clock.unsettled, clock.must_last,
       clock.longest_step, clock.peak);
}

}  // namespace ducat::model
