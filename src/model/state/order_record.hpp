// What is remembered of an order with an id, so that a retry is harmless and a refund is exact.
#pragma once

#include <vector>

#include "model/base/bytes.hpp"
#include "model/pricing/runs.hpp"
#include "model/spec/order_key.hpp"
#include "model/spec/order_terms.hpp"

namespace ducat::model {

/// What a line did to one counter.
struct Movement {
  std::uint64_t key = 0;         ///< a CounterKey, with the rule's lineage in place of its edition
  double step = 0;               ///< a unit's
  double moved = 0;              ///< in all, which is less where the counter met a bound
  bool is_usual = false;         ///< other orders have the same step
  std::optional<double> from{};  ///< the level before a sale, if the counter drains

  double by_first(double units) const {
    return step > 0 ? math::at_most(units * step, moved) : math::at_least(units * step, moved);
  }
};

/// What a sale took of one of the guard's lots.
struct UsedLot {
  double price = 0;
  double amount = 0;
  Time ends = 0;
  EventNumber event = 0;
};

/// What most lines lack.
struct LineExtras {
  Id listing = 0;
  Id currency = 0;              ///< 0: the item's own
  double base_price = 0;        ///< the line's own, or 0
  double quality = 1;           ///< with that: as given, before the base price scaled it
  std::vector<Amount> costs;    ///< for each bundle
  std::vector<UsedLot> lots;    ///< in the order of use
  bool used_lots_last = false;  ///< the first units need not be the ones that used them
  bool pinned = false;
  bool moved_stock = false;
};

struct LoggedLine {
  ItemId item = 0;
  FamilyId family = 0;
  std::int64_t quantity = 0;
  Money total = 0;
  Billing billing;
  std::vector<Run> runs;
  std::vector<Movement> movements;
  LineExtras extras;

  /// The part of `total` that is for the line's first units.
  Money cost_of_first(std::int64_t units) const;
};

struct LoggedOrder {
  OrderKey key{};
  Time at = 0;
  Time expires = 0;
  EventNumber event = 0;
  PlayerId player = 0;
  MarketId market = 0;
  VendorId vendor = 0;
  PlayerId holder = 0;             ///< of a sale: see Players::holder_of
  std::uint64_t previous_buy = 0;  ///< of a buy: PlayerLinks::last_buy before it
  OrderTerms terms;
  std::int64_t contents =
      0;              ///< a hash in place of the terms: in format 1, and for an event that has no lines
  GroupId group = 0;  ///< that gained influence
  double influence_per_coin = 0;
  std::int64_t refunded_units = 0;
  std::int64_t refunded_before = 0;  ///< these three are of the latest refund or buy-back
  EventNumber refund_event = 0;
  Money refund_total = 0;
  std::vector<LoggedLine> lines;

  /// Of all the lines, whatever their currencies.
  Money total() const;
};

/// There may be millions of orders, so each is kept as about 70 bytes. A usual movement takes one of them.
class OrderCodec {
 public:
  static std::size_t most_bytes(const LoggedOrder& order);
  void write(const LoggedOrder& order, ByteCursor& cursor);
  LoggedOrder read(std::string_view bytes) const;
  static OrderKey key_of(std::string_view bytes);
  static Time expiry_of(std::string_view bytes);
  /// From a checkpoint of format 1.
  static LoggedOrder read_format_1(ByteReader& in);

  /// The usual movements, which records refer to by number.
  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  /// A movement without the item, family and market that its line has anyway.
  struct Usual {
    std::uint64_t key;
    double step;

    bool operator==(const Usual&) const = default;
  };

  /// From 1, or 0 if there is no room for it.
  std::uint32_t number_of(Usual usual);

  std::vector<Usual> usual_;
  std::vector<std::uint16_t> numbers_;  ///< a hash table of those
};

}  // namespace ducat::model
