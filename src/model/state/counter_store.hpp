// Shared counters and the guard's marks. Memory is taken only for the addresses where somebody has traded.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "model/rules/counter_rule.hpp"

namespace ducat::model {

/// The best unit price that players got on one side: the lowest charged or the highest paid.
struct Mark {
  Shared<Time> ends{long_ago};  ///< of the window of the latest trade
  Shared<double> current;       ///< in that window
  Shared<double> recent;        ///< in that window and the one before

  /// `none` if both windows have passed.
  double at(Time now, Span window, double none) const {
    const Time since_end = now - ends.get();
    // Without branches, since no predictor knows which items were traded lately.
    const auto latest = std::bit_cast<std::int64_t>((since_end < 0 ? recent : current).get());
    const std::int64_t holds = (since_end - window) >> 63;
    return std::bit_cast<double>((latest & holds) | (std::bit_cast<std::int64_t>(none) & ~holds));
  }
};

/// One address's data. Its cells follow it, so that a buy quote finds the first two beside the mark that it
/// needs.
struct Block {
  struct Marker {
    EventNumber current = 0;
    EventNumber recent = 0;
  };

  std::array<Marker, 2> markers;  ///< the trades that left the marks
  CounterAddress address;
  std::array<Mark, 2> marks;  ///< by the side that was traded
  std::uint8_t dirty = 0;     ///< see Checkpointer

  SharedCell& cell(Slot slot) {
    return *reinterpret_cast<SharedCell*>(reinterpret_cast<std::byte*>(this + 1) + slot.offset);
  }
  Cell read(Slot slot) const { return const_cast<Block*>(this)->cell(slot).get(); }
  void mark(Side side, double price, EventNumber event, Time now, Periods windows);
  /// The trade behind the mark that holds now.
  EventNumber marker(Side side, Time now) const {
    const Marker& of_side = markers[index_of(side)];
    return now < marks[index_of(side)].ends.get() ? of_side.recent : of_side.current;
  }
  void clear_marks();
};
static_assert(sizeof(Block) == 96);

class CounterStore {
  static constexpr std::size_t page_size = 64;
  using Page = std::array<Shared<Block*>, page_size>;

 public:
  /// The blocks of one scope in one market. A address without a block reads as untouched. For readers too.
  class Aisle {
   public:
    Aisle() = default;
    Aisle(const Shared<Page*>* pages, const std::byte* rack, std::size_t stride)
        : pages_(pages), rack_(rack), stride_(stride) {}

    const Block& operator[](Id index) const {
      return *(*pages_[index / page_size].get())[index % page_size].get();
    }
    /// For prefetching. In a rack it is known without waiting for memory.
    const std::byte* likely_place(Id index) const {
      return rack_ != nullptr ? rack_ + index * stride_ : reinterpret_cast<const std::byte*>(&(*this)[index]);
    }
    /// Starts to fetch what a trade will write, while it is priced.
    void prefetch(Id index) const {
      const std::byte* const place = likely_place(index);
      for (std::size_t offset = 0; offset < 192; offset += 64) __builtin_prefetch(place + offset, 1);
    }

   private:
    const Shared<Page*>* pages_ = nullptr;
    const std::byte* rack_ = nullptr;
    std::size_t stride_ = 0;
  };

  /// The items of `racked_market`, unless it is 0, lie in the order of their numbers, in memory that the
  /// system gives only once it is written.
  CounterStore(const Names& names, std::size_t widest_layout, MarketId racked_market);

  Aisle aisle(MarketId market, Scope scope) const {
    const bool racked = is_racked({0, static_cast<std::uint16_t>(market), scope});
    return {&directory_[first_page(market, scope)], racked ? rack_[0].bytes.data() : nullptr,
            rack_lines_ * sizeof(CacheLine)};
  }
  const Block& view(CounterAddress address) const {
    return Aisle(&directory_[first_page(address.market, address.scope)], nullptr, 0)[address.index];
  }
  Block* find(CounterAddress address) { return if_touched(view(address)); }
  Block* if_touched(const Block& viewed) {
    return &viewed != untouched_ ? const_cast<Block*>(&viewed) : nullptr;
  }
  Block& create(CounterAddress address, std::size_t cells);
  /// Whether the address's numbers were given out before these shelves were made.
  bool holds(CounterAddress address) const;
  /// In the order made.
  const std::deque<Block*>& blocks() const { return blocks_; }

 private:
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };

  std::size_t first_page(MarketId market, Scope scope) const {
    return market * offsets_.back() + offsets_[static_cast<std::size_t>(scope)];
  }
  bool is_racked(CounterAddress address) const {
    return rack_ && address.market == racked_market_ && address.scope == Scope::item;
  }
  static std::size_t lines_for(std::size_t cells);
  static Block* construct(CacheLine* place, std::size_t cells);
  Block* allocate(std::size_t cells);

  std::array<std::size_t, 4> offsets_;  ///< in pages: of each scope within a market, and of the next market
  std::vector<Shared<Page*>> directory_;
  Block* untouched_ = nullptr;
  std::array<std::size_t, 3> ends_;  ///< of each scope's numbers
  std::size_t market_end_;
  MarketId racked_market_;
  std::size_t rack_lines_;
  std::unique_ptr<CacheLine[]> rack_;
  // Apart from what readers use, because trades write these.
  alignas(64) std::deque<Page> pages_;  ///< the first is all untouched
  std::deque<Block*> blocks_;
  std::vector<std::vector<CacheLine>> chunks_;
};

}  // namespace ducat::model
