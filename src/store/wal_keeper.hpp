// Moving the WAL into the main file, in such a way that the main file shows when its WAL is missing.
//
// The owner commits a mark just before each move, and takes it back with the next commit, which stays in the
// WAL. So the main file alone has the mark, and with its WAL it has none. A backup, a clean close and any
// other program that folds the WAL in all leave a file without it.
#pragma once

#include <chrono>

#include "store/sole_writer.hpp"

namespace ducat::store {

/// Whether the main file counts on a WAL that is gone. Call it within a transaction, or as the owner.
bool has_lost_wal(Connection& db);
/// Says so, and how to go on.
[[noreturn]] void fail_lost_wal(Connection& db);

class WalKeeper {
 public:
  WalKeeper(Connection& db, SoleWriter& writer) : db_(db), writer_(writer) {}
  WalKeeper(const WalKeeper&) = delete;
  WalKeeper& operator=(const WalKeeper&) = delete;

  /// Switches the database to a WAL. Refuses one that has lost its own.
  void start();

  /// Runs `work` in a transaction, after moving the WAL if that is due.
  template <class Work>
  void commit(const Work& work) {
    if (is_move_due()) mark_and_move();
    writer_.transact([&] {
      if (may_show_mark_) remove_mark();
      work();
    });
    may_show_mark_ = false;
  }

  /// Leaves everything in the main file, and nothing in the WAL. False if a reader or the disk prevents it.
  bool empty(bool wait_for_readers) noexcept;

 private:
  bool is_move_due() const;
  void mark_and_move();
  void remove_mark();

  Connection& db_;
  SoleWriter& writer_;
  int pages_ = 0;        ///< in the WAL
  int pages_tried_ = 0;  ///< how many it had when a reader last held up a move
  bool may_show_mark_ = false;
  /// Set while the main file may lack the mark.
  std::optional<std::chrono::steady_clock::time_point> marking_due_{std::in_place};
};

}  // namespace ducat::store
