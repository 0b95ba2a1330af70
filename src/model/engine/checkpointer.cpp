#include "model/engine/checkpointer.hpp"

#include "model/engine/snapshot.hpp"
#include "model/engine/state.hpp"

namespace ducat::model {

void Checkpointer::first_touch(PlayerId id, PlayerRecord& player) {
  if (!cycle.full || (id >= next_player_ && id < end_player_)) write(id);
  changed_.push_back(id);
  player.dirty = cycle.mark;
}

void Checkpointer::write(PlayerId id) {
  const PlayerRecord& player = state_.players.view(id);
  if (!cycle.owes(player.dirty)) return;
  if (state_.players.is_kept(id) || !cycle.full) snapshot::write_player(id, state_.players, cycle.bytes);
  if (player.dirty != CheckpointCycle::clean) state_.players.record(id).dirty = CheckpointCycle::clean;
}

void Checkpointer::begin(bool full, LogPosition stored_log_end) {
  if (cycle.under_way) lose_base();
  const OrderLog& orders = state_.orders;
  cycle.full = full || cycle.mark == CheckpointCycle::clean;
  head_ = {.event = state_.last_event,
           .clock = state_.now.get(),
           .config_event = state_.config_event,
           .full = cycle.full,
           .log_first = orders.first(),
           .log_end = orders.end(),
           .stored_log_end = stored_log_end};
  cycle.bytes.clear();
  snapshot::write_header(state_, cycle.full, cycle.bytes);
  cycle.next_mark();
  owed_ = std::exchange(changed_, {});
  next_player_ = 1;
  end_player_ = cycle.full ? state_.players.end() : 0;
  next_order_ = std::max(stored_log_end, orders.first());
  state_.each_tables([](auto& tables) { tables.begin_checkpoint(); });
  cycle.under_way = true;
}

bool Checkpointer::write_next() {
  if (next_player_ < end_player_) {
    write(next_player_++);
  } else if (!owed_.empty()) {
    if (!cycle.full) write(owed_.front());
    owed_.pop_front();
  } else {
    bool wrote = false;
    state_.each_tables([&wrote](auto& tables) { wrote = wrote || tables.write_next(); });
    return wrote;
  }
  return true;
}

bool Checkpointer::write_some(CheckpointPart& part, std::size_t budget) {
  if (!cycle.under_way) return false;
  bool more = true;
  while ((more = write_next()) && budget > 1) --budget;
  // Each buffer is used again.
  std::string bytes = std::exchange(cycle.bytes, std::move(part.bytes));
  LogSlice log{next_order_, next_order_, std::move(part.log.bytes)};
  cycle.bytes.clear();
  log.bytes = next_order_ < head_.log_end ? state_.orders.slice(log.to, head_.log_end) : "";
  next_order_ = log.to;
  head_.last = !more && next_order_ >= head_.log_end;
  part = head_;
  part.bytes = std::move(bytes);
  part.log = std::move(log);
  ++head_.index;
  cycle.under_way = !head_.last;
  return true;
}

void Checkpointer::lose_base() {
  if (cycle.mark == CheckpointCycle::clean) return;
  for (std::deque<PlayerId>* const ids : {&changed_, &owed_}) {
    for (const PlayerId id : std::exchange(*ids, {}))
      state_.players.record(id).dirty = CheckpointCycle::clean;
  }
  state_.each_tables([](auto& tables) { tables.forget_changes(); });
  cycle = {};
}

void Engine::begin_checkpoint(bool full, LogPosition stored_log_end) {
  state_->checkpointer.begin(full, stored_log_end);
}

bool Engine::continue_checkpoint(CheckpointPart& part, std::size_t budget) {
  return state_->checkpointer.write_some(part, budget);
}

}  // namespace ducat::model
