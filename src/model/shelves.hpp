// Shared counters and the guard's marks. Memory is taken only for the spots where somebody has traded.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "model/counter_rule.hpp"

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

/// One spot's data. Its cells follow it, so that a buy quote finds the first two beside the mark that it
/// needs.
struct Block {
  struct Marker {
    EventNumber current = 0;
    EventNumber recent = 0;
  };

  std::array<Marker, 2> markers;  ///< the trades that left the marks
  Spot spot;
  std::array<Mark, 2> marks;  ///< by the side that was traded
  std::uint8_t dirty = 0;     ///< see Checkpointer

  SharedCell& cell(std::size_t slot) { return reinterpret_cast<SharedCell*>(this + 1)[slot]; }
  Cell read(std::size_t slot) const { return reinterpret_cast<const SharedCell*>(this + 1)[slot].get(); }
  void mark(Side side, double price, EventNumber event, Time now, Periods windows);
  /// The trade behind the mark that holds now.
  EventNumber marker(Side side, Time now) const {
    const Marker& of_side = markers[index_of(side)];
    return now < marks[index_of(side)].ends.get() ? of_side.recent : of_side.current;
  }
  void clear_marks();
};
static_assert(sizeof(Block) == 96);

class Shelves {
  static constexpr std::size_t page_size = 64;
  using Page = std::array<Shared<Block*>, page_size>;

 public:
  /// The blocks of one scope in one market. A spot without a block reads as untouched. For readers too.
  class Aisle {
   public:
    explicit Aisle(const Shared<Page*>* pages = nullptr) : pages_(pages) {}
    const Block& operator[](Id index) const {
      return *(*pages_[index / page_size].get())[index % page_size].get();
    }

   private:
    const Shared<Page*>* pages_;
  };

  Shelves(const Names& names, std::size_t widest_layout);

  Aisle aisle(MarketId market, Scope scope) const { return Aisle(&directory_[first_page(market, scope)]); }
  const Block& view(Spot spot) const { return aisle(spot.market, spot.scope)[spot.index]; }
  Block* find(Spot spot) {
    const Block& found = view(spot);
    return &found != untouched_ ? const_cast<Block*>(&found) : nullptr;
  }
  Block& create(Spot spot, std::size_t cells);
  /// Whether the spot's numbers were given out before these shelves were made.
  bool holds(Spot spot) const;
  /// In the order made.
  const std::deque<Block*>& blocks() const { return blocks_; }

 private:
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };

  std::size_t first_page(MarketId market, Scope scope) const {
    return market * offsets_.back() + offsets_[static_cast<std::size_t>(scope)];
  }
  Block* allocate(std::size_t cells);

  std::array<std::size_t, 4> offsets_;  ///< in pages: of each scope within a market, and of the next market
  std::vector<Shared<Page*>> directory_;
  Block* untouched_ = nullptr;
  std::array<std::size_t, 3> ends_;  ///< of each scope's numbers
  std::size_t market_end_;
  // Apart from what readers use, because trades write these.
  alignas(64) std::deque<Page> pages_;  ///< the first is all untouched
  std::deque<Block*> blocks_;
  std::vector<std::vector<CacheLine>> chunks_;
};

}  // namespace ducat::model
