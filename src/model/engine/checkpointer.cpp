#include "model/engine/checkpointer.hpp"

#include "model/engine/snapshot.hpp"
#include "model/engine/state.hpp"

namespace ducat::model {
namespace {

template <class Record>
Record take_front(std::deque<Record>& records) {
  const Record front = records.front();
  records.pop_front();
  return front;
}

}  // namespace

[[gnu::noinline]] void Checkpointer::first_touch(Block& block) {
  settle(block);
  changed_.blocks.push_back(&block);
  block.dirty = mark_;
}

[[gnu::noinline]] void Checkpointer::first_touch(PlayerId id, PlayerRecord& player) {
  if (!head_.full || players_.ahead(id)) settle(id);
  changed_.players.push_back(id);
  player.dirty = mark_;
}

void Checkpointer::first_touch(LoggedOrder& order) {
  settle(&order);
  added(order);
}

void Checkpointer::added(LoggedOrder& order) {
  if (mark_ != clean) changed_.orders.push_back(order.place);
  order.dirty = mark_;
}

void Checkpointer::settle(Block& block) {
  if (!owes(block.dirty)) return;
  snapshot::write_block(state_, block, head_.bytes);
  block.dirty = clean;
}

void Checkpointer::settle(PlayerId id) {
  const PlayerRecord& player = state_.players.view(id);
  if (!owes(player.dirty)) return;
  if (player.known || !head_.full) snapshot::write_player(id, player, head_.bytes);
  if (player.dirty != clean) state_.players.record(id).dirty = clean;
}

void Checkpointer::settle(LoggedOrder* order) {
  if (order == nullptr || !owes(order->dirty)) return;
  if (order->expires > state_.orders.horizon(head_.clock)) snapshot::write_order(*order, head_.bytes);
  order->dirty = clean;
}

void Checkpointer::begin(bool full) {
  if (under_way_) lose_base();
  head_ = {.event = state_.last_event,
           .clock = state_.now.get(),
           .config_event = state_.config_event,
           .full = full || mark_ == clean};
  snapshot::write_header(state_, head_.full || state_.compiled().dormant.changed, head_.bytes);
  state_.compiled().dormant.changed = false;
  mark_ = mark_ == first_mark ? second_mark : first_mark;
  owed_ = std::exchange(changed_, {});
  blocks_ = players_ = orders_ = {};
  if (head_.full) {
    blocks_ = {0, state_.compiled().counters.blocks().size()};
    players_ = {1, state_.players.end()};
    orders_ = {state_.orders.first_place(), state_.orders.end_place()};
  }
  under_way_ = true;
}

bool Checkpointer::settle_next() { return head_.full ? settle_next_of_all() : settle_next_changed(); }

bool Checkpointer::settle_next_of_all() {
  if (blocks_.next < blocks_.end) {
    settle(*state_.compiled().counters.blocks()[blocks_.next++]);
  } else if (players_.next < players_.end) {
    settle(static_cast<PlayerId>(players_.next++));
  } else if (orders_.next < orders_.end) {
    settle(state_.orders.at(orders_.next++));
  } else {
    return false;
  }
  return true;
}

bool Checkpointer::settle_next_changed() {
  if (!owed_.blocks.empty()) {
    settle(*take_front(owed_.blocks));
  } else if (!owed_.players.empty()) {
    settle(take_front(owed_.players));
  } else if (!owed_.orders.empty()) {
    settle(state_.orders.at(take_front(owed_.orders)));
  } else {
    return false;
  }
  return true;
}

bool Checkpointer::write_some(CheckpointPart& part, std::size_t budget) {
  if (!under_way_) return false;
  do {
    head_.last = !settle_next();
  } while (!head_.last && budget-- > 1);
  std::string bytes = std::exchange(head_.bytes, std::move(part.bytes));
  head_.bytes.clear();
  part = head_;
  part.bytes = std::move(bytes);
  ++head_.index;
  under_way_ = !head_.last;
  if (head_.last) owed_ = {};
  return true;
}

void Checkpointer::clean_all(const Changed& changed) {
  for (Block* const block : changed.blocks) block->dirty = clean;
  for (const PlayerId id : changed.players) state_.players.record(id).dirty = clean;
  for (const std::uint64_t place : changed.orders) {
    if (LoggedOrder* const order = state_.orders.at(place)) order->dirty = clean;
  }
}

void Checkpointer::lose_base() {
  clean_all(std::exchange(changed_, {}));
  clean_all(std::exchange(owed_, {}));
  mark_ = clean;
  under_way_ = false;
}

void Engine::begin_checkpoint(bool full) { state_->checkpointer.begin(full); }

bool Engine::continue_checkpoint(CheckpointPart& part, std::size_t budget) {
  return state_->checkpointer.write_some(part, budget);
}

}  // namespace ducat::model
