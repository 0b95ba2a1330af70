// The longest that a game waits while something heavy goes on.
#pragma once

#include "game.hpp"

namespace bench {

struct Longest {
  double quote_ms = 0;
  double trade_ms = 0;
  double nothing_ms = 0;  ///< the machine's own pauses, in a wait of a few microseconds that calls nothing
};

/// A game's thread, which quotes every 5 µs while `disturb` runs, and perhaps trades every 50. A caller who
/// outruns the disk waits for the queue instead, which the durable rate measures.
Longest longest_waits(Game& game, bool trading, const std::function<void()>& disturb);

}  // namespace bench
