// Keeping the hourly candles up with the journal.
#pragma once

#include <chrono>

#include "store/head.hpp"
#include "store/open_candles.hpp"

namespace ducat::store {

/// Trades are folded in memory, then sealed as a round that ends at Head::rolling_event and written out in
/// slices. A crash loses only what is in memory: the same round is folded again from the journal, and each
/// stored candle's `last_event` shows whether it has had its share.
class Rollups {
 public:
  /// Starts again from what is stored.
  void reset(const Head& head);

  /// Takes in a batch that has just been written after event `before`. It does as much upkeep as the batch
  /// makes, so candles keep up however busy the writer is.
  void follow(Connection& db, Head& head, const model::Batch& batch, EventNumber before);

  /// `hurry` does not wait for more trades to gather.
  bool has_work(const Head& head, bool hurry) const;
  /// One slice, if there is work.
  void work(Connection& db, Head& head, bool hurry);

 private:
  void fold(const model::Batch& batch, EventNumber last);
  void catch_up(Connection& db, const Head& head, std::size_t rows);
  bool is_full() const;
  bool should_seal(const Head& head, bool hurry) const;
  void seal(Head& head);
  void write_some(Connection& db, Head& head, std::size_t rows);
  bool is_refolding(const Head& head) const { return !writing_ && head.rolling_event > head.rolled_event; }

  OpenCandles open_;
  std::size_t open_lines_ = 0;
  EventNumber folded_event_ = 0;
  std::chrono::steady_clock::time_point opened_;
  std::vector<CandleRow> sealed_;
  std::size_t written_ = 0;
  bool writing_ = false;
};

}  // namespace ducat::store
