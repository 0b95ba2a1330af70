// The resale guard: shops never pay more for the goods that they sold than they charged for them.
#pragma once

#include "model/guard/held_line.hpp"
#include "model/guard/terms.hpp"
#include "model/state/market_tables.hpp"

namespace ducat::model {

/// An item in a market, or for the world's ledger in market 0.
struct GuardPlace {
  MarketId market = 0;
  Id item = 0;  ///< tagged with the currency, since each has its own lots
};

class Guard {
 public:
  /// What one side's lots have done to the other side's trades.
  struct Held {
    std::int64_t lines = 0;
    double coins = 0;
  };
  struct Ledger {
    struct Entry {
      Shared<double> price;
      Shared<double> amount;  ///< 0 after the last lot
      Shared<Time> ends;
      Shared<EventNumber> event;
    };

    Held held;
    std::array<Entry, Lots::capacity> entries;
  };
  /// The ledger lies apart, so that the tables stay in the CPU's cache and are quick to grow.
  struct Head {
    Shared<double> limit;  ///< the first lot's price
    Shared<Ledger*> ledger;
  };
  using Heads = MarketTables<Head>;  ///< a column for each side

  /// What every quote reads of one market.
  struct View {
    Heads::Row world;
    Heads::Row market;

    /// No lot is stricter than this, though it may have ended.
    double limit(Side side, ItemId item) const {
      const Head* const shared = world.find(column_of(opposite(side)), item);
      const Head* const own = market.find(column_of(opposite(side)), item);
      const double limit = shared != nullptr ? shared->limit.get() : no_limit(side);
      return own != nullptr ? worse_for(side, limit, own->limit.get()) : limit;
    }
    void prefetch(Side side, ItemId item) const { world.prefetch(column_of(opposite(side)), item); }
    /// Starts to fetch what `record` will change.
    void prefetch_ledger(Side side, ItemId item) const {
      if (const Head* const head = world.find(column_of(side), item)) prefetch_all(head->ledger.get());
    }
  };

  /// Each record that it adds to a checkpoint starts with `record_type`.
  Guard(std::size_t markets, CheckpointCycle& cycle, RetireList& retired, std::uint8_t record_type);

  View view(MarketId market) const { return {heads_.row(0), heads_.row(market)}; }
  /// For readers too. Those that the trades of that side have left, and that still hold in a market. An item
  /// has them in the world's ledger or in the market's, and marks of format 1 are always in the market's.
  Lots lots(Side side, GuardPlace at, Time now) const;
  /// Of a line. Its lots get the price and amount of each band, and the rest from `each`, whose amount is a
  /// unit's.
  void record(Side side, GuardPlace at, const LotChange& line, const Lot& each, Time now);

  /// For a buy-back: returns what the sale used of a charged lot.
  void give_back(GuardPlace at, const Lot& lot, Time now);
  /// And takes away what it left: up to that amount of the sales' lots that end then and lie within its
  /// prices.
  void withdraw(GuardPlace at, Walk prices, double amount, Time ends, Time now);

  void clear(GuardPlace at);
  /// Moves the lots that hold now to where those terms keep them. The world's cannot be told apart by market.
  /// Marks stay as they are, unless the change is itself of format 1.
  void change_terms(GuardPlace at, const GuardTerms& terms, Time now, bool of_format_1);
  void copy_from(const Guard& other, GuardPlace at);
  void adopt(const Guard& old);
  /// Those in which anything was ever recorded, ascending.
  std::vector<MarketId> markets() const;

  /// Of what holds now. 0 if nothing ever did.
  std::uint64_t digest(GuardPlace at, Time now) const;
  void read_record(ByteReader& in);
  /// It becomes lots of any amount. `window` is the one that it was left under.
  void read_format_1_mark(Side side, GuardPlace at, Span window, ByteReader& in);
  Heads& tables() { return heads_; }

 private:
  static constexpr std::uint32_t column_of(Side side) { return static_cast<std::uint32_t>(side); }
  static Heads::Place place(Side side, GuardPlace at) { return {at.market, column_of(side), at.item}; }

  /// An empty one, if there is none.
  const Ledger& find(Side side, GuardPlace at) const;
  Head& change(Side side, GuardPlace at);
  void replace(GuardPlace at, const Lots& lots, Held held);

  std::size_t market_count_;
  Heads heads_;
  std::shared_ptr<std::deque<Ledger>> ledgers_ =
      std::make_shared<std::deque<Ledger>>();  ///< adopted with the heads
};

}  // namespace ducat::model
