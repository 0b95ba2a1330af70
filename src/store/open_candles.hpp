// The candles that trades are being added to, before they are stored.
#pragma once

#include <vector>

#include "store/candle_rows.hpp"

namespace ducat::store {

/// A hash table in two flat arrays, since every trade looks here. Hours never go back, so a chain is only
/// followed through the latest one.
class OpenCandles {
 public:
  std::size_t size() const { return entries_.size(); }

  void add(const TradedLine& line) {
    const CandleKey& key = line.key;
    std::uint32_t& newest =
        chains_[(key.market * 40'503 + key.item * 2 + model::index_of(key.side)) % chain_count];
    for (std::uint32_t at = newest; at != 0 && entries_[at - 1].row.key.hour == key.hour;) {
      Entry& entry = entries_[at - 1];
      if (entry.row.key == key) return entry.row.tally.add(line.tally());
      at = entry.older;
    }
    entries_.push_back({{key, line.tally()}, newest});
    newest = static_cast<std::uint32_t>(entries_.size());
  }

  /// In the order of their keys. None are left.
  std::vector<CandleRow> take() {
    std::vector<CandleRow> rows;
    rows.reserve(size());
    for (const Entry& entry : entries_) rows.push_back(entry.row);
    std::sort(rows.begin(), rows.end(), [](const CandleRow& a, const CandleRow& b) { return a.key < b.key; });
    *this = {};
    return rows;
  }

 private:
  static constexpr std::size_t chain_count = 1 << 16;

  struct Entry {
    CandleRow row;
    std::uint32_t older = 0;  ///< places count from 1
  };

  std::vector<std::uint32_t> chains_ = std::vector<std::uint32_t>(chain_count);
  std::vector<Entry> entries_;
};

}  // namespace ducat::store
