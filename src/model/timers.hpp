// When players may change segment by the passing of time alone.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "model/basics.hpp"

namespace ducat::model {

/// A small heap for each minute or so, which keeps the cost of a timer the same however many others wait.
class Timers {
 public:
  struct Timer {
    Time due;
    PlayerId player;
  };

  Time next() const {
    return buckets_.empty() ? never : buckets_.begin()->first + buckets_.begin()->second.front().offset;
  }

  void push(Timer timer) {
    const Time first = floor_divide(timer.due, bucket_ms) * bucket_ms;
    std::vector<Entry>& heap = buckets_[first];
    heap.push_back({static_cast<std::uint32_t>(timer.due - first), timer.player});
    std::push_heap(heap.begin(), heap.end(), Later{});
  }

  /// Also shows `coming` the players whose turn is near, so that their records can be fetched meanwhile.
  template <class Coming>
  Timer pop(Coming coming) {
    auto& [first, heap] = *buckets_.begin();
    const Timer timer{first + heap.front().offset, heap.front().player};
    std::pop_heap(heap.begin(), heap.end(), Later{});
    heap.pop_back();
    for (std::size_t i = 0; i < std::min<std::size_t>(heap.size(), 7); ++i) coming(heap[i].player);
    if (heap.empty()) buckets_.erase(buckets_.begin());
    return timer;
  }

 private:
  struct Entry {
    std::uint32_t offset;
    PlayerId player;
  };
  struct Later {
    bool operator()(Entry a, Entry b) const { return a.offset > b.offset; }
  };
  static constexpr Span bucket_ms = 1 << 16;

  std::map<Time, std::vector<Entry>> buckets_;
};

}  // namespace ducat::model
