// Checkpoints that are written in slices while events go on, with no copy of the state.
#pragma once

#include <deque>

#include "model/spec/journal.hpp"
#include "model/state/counter_store.hpp"
#include "model/state/order_log.hpp"

namespace ducat::model {

struct State;

/// Each block, player and order has a `dirty` byte: clean, or one of two marks that take turns. The current
/// mark says "changed since the latest checkpoint began". The other says "changed before that, and not yet
/// written". A record that the checkpoint still needs is written just before it changes.
class Checkpointer {
 public:
  explicit Checkpointer(State& state) : state_(state) {}

  // Call these before a change.
  void touch(Block& block) {
    if (block.dirty != mark_) [[unlikely]]
      first_touch(block);
  }
  void touch(PlayerId id, PlayerRecord& player) {
    if (player.dirty != mark_) [[unlikely]]
      first_touch(id, player);
  }
  void touch(LoggedOrder& order) {
    if (order.dirty != mark_) first_touch(order);
  }
  /// For an order that no checkpoint so far can need.
  void added(LoggedOrder& order);

  void begin(bool full);
  bool write_some(CheckpointPart& part, std::size_t budget);
  bool under_way() const { return under_way_; }
  /// The state is that of a stored checkpoint, so the next may hold only changes.
  void rest_on_stored() { mark_ = first_mark; }
  /// Makes the next checkpoint a full one. Call it while the blocks still exist.
  void lose_base();

 private:
  static constexpr std::uint8_t clean = 0;
  static constexpr std::uint8_t first_mark = 1;
  static constexpr std::uint8_t second_mark = 2;

  struct Changed {
    std::deque<Block*> blocks;
    std::deque<PlayerId> players;
    std::deque<std::uint64_t> orders;
  };
  /// Of a full checkpoint: how far it has come among the records that there were when it began.
  struct Cursor {
    std::uint64_t next = 0;
    std::uint64_t end = 0;

    bool ahead(std::uint64_t place) const { return place >= next && place < end; }
  };

  void first_touch(Block& block);
  void first_touch(PlayerId id, PlayerRecord& player);
  void first_touch(LoggedOrder& order);
  bool owes(std::uint8_t dirty) const {
    return under_way_ && dirty != mark_ && (head_.full || dirty != clean);
  }
  void settle(Block& block);
  void settle(PlayerId id);
  void settle(LoggedOrder* order);
  bool settle_next();
  bool settle_next_of_all();
  bool settle_next_changed();
  void clean_all(const Changed& changed);

  State& state_;
  std::uint8_t mark_ = clean;  ///< clean while there is no base, so that nothing is tracked
  bool under_way_ = false;
  Changed changed_;
  Changed owed_;
  Cursor blocks_;
  Cursor players_;
  Cursor orders_;
  CheckpointPart head_;  ///< of the next part, with the bytes written so far
};

}  // namespace ducat::model
