// When players may change segment by the passing of time alone.
#pragma once

#include <algorithm>
#include <bit>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "model/base/basics.hpp"

namespace ducat::model {

/// A bucket for each minute or so, which keeps the cost of a timer the same however many others wait. A
/// bucket is put in order only when its turn comes.
class Timers {
 public:
  struct Timer {
    Time due;
    PlayerId player;
  };

  Time next() {
    if (buckets_.empty()) return never;
    auto& [first, bucket] = *buckets_.begin();
    if (!std::exchange(bucket.is_heap, true))
      std::make_heap(bucket.entries.begin(), bucket.entries.end(), Later{});
    return first + bucket.entries.front().offset;
  }

  void push(Timer timer) {
    const std::int64_t number = floor_divide(timer.due, bucket_ms);
    Shortcut& shortcut = shortcut_of(number);
    if (shortcut.bucket == nullptr || shortcut.number != number)
      shortcut = {number, &buckets_[number * bucket_ms]};
    std::vector<Entry>& entries = shortcut.bucket->entries;
    entries.push_back({static_cast<std::uint32_t>(timer.due - number * bucket_ms), timer.player});
    if (shortcut.bucket->is_heap) std::push_heap(entries.begin(), entries.end(), Later{});
  }

  /// Shows `coming` the first thousand or so players who are due by `until`, so that their records can be
  /// fetched together.
  template <class Coming>
  void foresee(Time until, const Coming& coming) const {
    std::size_t budget = 2048;
    for (const auto& [first, bucket] : buckets_) {
      if (first > until || budget == 0) return;
      for (const Entry entry : std::span(bucket.entries).first(std::min(budget, bucket.entries.size()))) {
        if (first + entry.offset <= until) coming(entry.player);
        --budget;
      }
    }
  }

  /// Call `next` first.
  PlayerId pop() {
    std::vector<Entry>& heap = buckets_.begin()->second.entries;
    const PlayerId player = heap.front().player;
    std::pop_heap(heap.begin(), heap.end(), Later{});
    heap.pop_back();
    if (heap.empty()) {
      shortcut_of(buckets_.begin()->first / bucket_ms) = {};
      buckets_.erase(buckets_.begin());
    }
    return player;
  }

 private:
  struct Entry {
    std::uint32_t offset;
    PlayerId player;
  };
  struct Later {
    bool operator()(Entry a, Entry b) const { return a.offset > b.offset; }
  };
  struct Bucket {
    std::vector<Entry> entries;
    bool is_heap = false;
  };
  /// Spares a search of the map, which is most of the cost of a million timers.
  struct Shortcut {
    std::int64_t number = 0;
    Bucket* bucket = nullptr;
  };
  static constexpr Span bucket_ms = 1 << 16;

  Shortcut& shortcut_of(std::int64_t number) {
    if (shortcuts_.size() <= buckets_.size()) shortcuts_.assign(std::bit_ceil(2 * buckets_.size() + 2), {});
    return shortcuts_[static_cast<std::size_t>(number) & (shortcuts_.size() - 1)];
  }

  std::map<Time, Bucket> buckets_;
  std::vector<Shortcut> shortcuts_;
};

}  // namespace ducat::model
