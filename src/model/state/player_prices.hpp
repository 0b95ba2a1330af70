// What items go for between players, in a way that a few who trade with each other cannot move far.
#pragma once

#include <optional>
#include <span>

#include "model/state/market_tables.hpp"

namespace ducat::model {

/// An item's latest trades. A pair of accounts has one place in it, and an account two.
class TradeBook {
 public:
  static constexpr std::size_t capacity = limits::player_trades;
  static constexpr std::size_t least = 8;  ///< for a price
  static constexpr std::int64_t lifetime_hours = std::int64_t{7} * 24;

  struct Trade {
    float price = 0;  ///< of a unit; 0 for a free place
    float quantity = 0;
    PlayerId buyer = 0;  ///< holders, or 0 if the host named none
    PlayerId seller = 0;
    std::int32_t hour = 0;
  };
  struct Summary {
    double price;   ///< the median by volume, where no trade counts as more than twice the usual
    double volume;  ///< of those units, in a day
  };

  void add(const Trade& trade);
  std::optional<Summary> summary(std::int64_t at_hour) const;
  /// Its first price, or 0.
  double base() const { return base_; }

  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  std::array<Trade, capacity> trades_{};  ///< the latest first
  double base_ = 0;
};

class PlayerPrices {
 public:
  using Books = MarketTables<TradeBook>;

  PlayerPrices(CheckpointCycle& cycle, RetireList& retired, std::uint8_t record_type);

  /// `basket` is that of the config in force, here and below.
  void add(ItemId item, const TradeBook::Trade& trade, std::span<const ItemId> basket);
  std::optional<double> price(ItemId item, Time now) const;
  /// As it was when the hour began. It is 100 while each item has its first price.
  std::optional<double> index(Time now, std::span<const ItemId> basket) const;
  /// The basket has changed.
  void forget_index() { worked_out_ = {}; }

  Books& books() { return books_; }
  const Books& books() const { return books_; }
  void save(ByteWriter& out) const { out.put(fixed_.hour, fixed_.value); }
  void load(ByteReader& in) { in.get(fixed_.hour, fixed_.value); }

 private:
  struct Index {
    std::int64_t hour = long_ago;
    std::optional<double> value;
  };

  Books books_;
  Index fixed_;  ///< before the first trade of the latest hour that had one
  mutable Index worked_out_;
};

}  // namespace ducat::model
