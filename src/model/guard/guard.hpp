// The resale guard: the shop never pays more than it lately charged, and never charges less than it lately
// paid.
#pragma once

#include "model/base/math.hpp"
#include "model/state/market_tables.hpp"

namespace ducat::model {

/// An item in a market.
struct GuardPlace {
  MarketId market = 0;
  ItemId item = 0;
};

class Guard {
 public:
  /// The best unit price that players got on one side: the lowest charged or the highest paid.
  struct Mark {
    Shared<Time> ends{long_ago};  ///< of the window of the latest trade
    Shared<double> current;       ///< in that window
    Shared<double> recent;        ///< in that window and the one before
    EventNumber current_event = 0;
    EventNumber recent_event = 0;

    /// `none` if both windows have passed.
    double price(Time now, Span window, double none) const {
      const Time since_end = now - ends.get();
      // Without branches, since no predictor knows which items were traded lately.
      const auto latest = std::bit_cast<std::int64_t>((since_end < 0 ? recent : current).get());
      const std::int64_t lasts = (since_end - window) >> 63;
      return std::bit_cast<double>((latest & lasts) | (std::bit_cast<std::int64_t>(none) & ~lasts));
    }
    EventNumber event(Time now) const { return now < ends.get() ? recent_event : current_event; }
  };
  using Marks = MarketTables<Mark>;  ///< a column for each side that is traded

  /// What readers need of one market.
  struct View {
    Marks::Row marks;

    /// The least that a buyer may pay, or the most that a seller may get.
    double limit(Side side, ItemId item, double par, Span window, Time now) const {
      const Mark& mark = marks.get(column_of(opposite(side)), item);
      return side == Side::buy ? math::at_least(mark.price(now, window, 0), par)
                               : math::at_most(mark.price(now, window, infinity), par);
    }
    void prefetch(Side side, ItemId item) const { marks.prefetch(column_of(side), item); }
  };

  /// Each record that it adds to a checkpoint starts with `record_type`.
  Guard(std::size_t markets, CheckpointCycle& cycle, RetireList& retired, std::uint8_t record_type);

  View view(MarketId market) const { return {marks_.row(market)}; }
  /// `price` is the trade's best unit price for the player.
  void record(Side side, GuardPlace at, double price, EventNumber event, Time now, Periods windows);
  /// The trade behind the limit of that side.
  EventNumber cause(Side side, GuardPlace at, Time now) const;

  void clear(GuardPlace at);
  /// Keeps what holds now, in other windows.
  void change_windows(GuardPlace at, Periods before, Periods after, Time now);
  void copy_from(const Guard& other, GuardPlace at);
  void adopt(const Guard& old);
  /// The markets in which anything was ever recorded.
  std::vector<MarketId> markets() const;

  /// Of what holds now. 0 if nothing does.
  std::uint64_t digest(GuardPlace at, Span window, Time now) const;
  void read_record(ByteReader& in);
  void read_mark(Side side, GuardPlace at, ByteReader& in);
  Marks& tables() { return marks_; }

 private:
  static constexpr std::uint32_t column_of(Side side) { return static_cast<std::uint32_t>(side); }
  static Marks::Place place(Side side, GuardPlace at) { return {at.market, column_of(side), at.item}; }

  std::size_t market_count_;
  Marks marks_;
};

}  // namespace ducat::model
