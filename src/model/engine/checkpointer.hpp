// Checkpoints that are written in slices while events go on, with no copy of the state.
#pragma once

#include <deque>
#include <limits>

#include "model/spec/journal.hpp"
#include "model/state/checkpoint_cycle.hpp"
#include "model/state/players.hpp"

namespace ducat::model {

struct State;

/// It tracks players itself. Counters and marks are tracked by their tables, and the order log only grows.
class Checkpointer {
 public:
  explicit Checkpointer(State& state) : state_(state) {}

  /// Call before a change.
  void touch(PlayerId id, PlayerRecord& player) {
    if (player.dirty != cycle.mark) [[unlikely]]
      first_touch(id, player);
  }

  void begin(bool full, LogPosition stored_log_end);
  bool write_some(CheckpointPart& part, std::size_t budget);
  /// Orders from here on must not be dropped yet.
  LogPosition unwritten_log() const {
    return cycle.under_way ? next_order_ : std::numeric_limits<LogPosition>::max();
  }
  /// Makes the next checkpoint a full one.
  void lose_base();

  CheckpointCycle cycle;

 private:
  [[gnu::noinline]] void first_touch(PlayerId id, PlayerRecord& player);
  void write(PlayerId id);
  bool write_next();

  State& state_;
  std::deque<PlayerId> changed_;
  std::deque<PlayerId> owed_;
  PlayerId next_player_ = 0;  ///< of a full checkpoint
  PlayerId end_player_ = 0;
  LogPosition next_order_ = 0;
  CheckpointPart head_;  ///< of the next part
};

}  // namespace ducat::model
