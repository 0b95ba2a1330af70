// Orders that came with an id, kept so that a retry is harmless and a refund is exact.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/pricing/runs.hpp"
#include "model/rules/counter_rule.hpp"
#include "model/spec/order_key.hpp"

namespace ducat::model {

/// What a line did to one counter.
struct Movement {
  std::uint64_t key = 0;  ///< a CounterKey, with the rule's lineage in place of its edition
  double step = 0;        ///< a unit's
  double moved = 0;       ///< in all, which is less where the counter met a bound

  double by_first(double units) const {
    return step > 0 ? math::at_most(units * step, moved) : math::at_least(units * step, moved);
  }
};

struct LoggedLine {
  ItemId item = 0;
  std::int64_t quantity = 0;
  Money total = 0;
  Billing billing;
  std::vector<Run> runs;
  std::vector<Movement> movements;

  /// The part of `total` that is for the line's first units.
  Money cost_of_first(std::int64_t units) const;
};

/// What only a refund needs. It is kept as bytes, since there may be millions.
struct OrderBody {
  Time at = 0;
  PlayerId player = 0;
  MarketId market = 0;
  GroupId group = 0;  ///< that gained influence
  double influence_per_coin = 0;
  std::vector<LoggedLine> lines;

  std::string pack() const;
  static OrderBody unpack(std::string_view bytes);
};

struct LoggedOrder {
  OrderKey key{};
  std::string body;
  std::int64_t contents = 0;
  Time expires = 0;
  EventNumber event = 0;
  Money total = 0;
  std::int64_t refunded_units = 0;
  EventNumber refund_event = 0;  ///< of the latest refund
  Money refund_total = 0;
  std::uint64_t place = 0;  ///< in the log
  std::uint8_t dirty = 0;   ///< see Checkpointer
};

/// Counters that were reset after orders that can still be refunded. A refund has nothing left to take there.
struct Resets {
  /// The latest reset, by player (0: everyone) and Movement::key.
  std::map<std::pair<PlayerId, std::uint64_t>, EventNumber> events;
  Time expires = long_ago;  ///< with the last of those orders

  bool since(EventNumber order, PlayerId player, std::uint64_t key) const;
};

class OrderLog {
 public:
  /// See Engine::settle.
  void settle(Time time) { settled_ = std::max(settled_.value_or(time), time); }
  /// The time by which an order must have expired to be forgotten.
  Time horizon(Time now) const { return std::min(now, settled_.value_or(now)); }
  /// Null once it is forgotten, whether or not it has been dropped.
  LoggedOrder* find(OrderKey key, Time now) const;
  /// It takes the id over from any earlier order.
  LoggedOrder& add(LoggedOrder order);
  /// The same, for orders that may come in any order and more than once.
  void restore(LoggedOrder order);
  void drop_expired(Time now, std::size_t budget);
  void note_reset(PlayerId player, std::uint64_t key, EventNumber event, Time now);

  const std::deque<LoggedOrder>& orders() const { return orders_; }
  std::uint64_t first_place() const { return first_place_; }
  std::uint64_t end_place() const { return first_place_ + orders_.size(); }
  /// Null if it has been dropped.
  LoggedOrder* at(std::uint64_t place) {
    return place >= first_place_ ? &orders_[place - first_place_] : nullptr;
  }

  Resets resets;

 private:
  struct KeyHash {
    std::size_t operator()(OrderKey key) const noexcept { return key[0]; }
  };
  using Index = std::unordered_map<OrderKey, LoggedOrder*, KeyHash>;
  /// Many small tables, so that growing one is never a long stall.
  static constexpr std::size_t shard_count = 1024;

  static std::size_t shard_of(OrderKey key) { return key[1] % shard_count; }

  std::deque<LoggedOrder> orders_;
  std::vector<Index> shards_;
  std::uint64_t first_place_ = 0;
  Time last_expiry_ = long_ago;
  std::optional<Time> settled_;
};

}  // namespace ducat::model
