// The orders that came with an id, until they expire.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "model/spec/journal.hpp"
#include "model/state/order_record.hpp"

namespace ducat::model {

/// What has changed after orders that can still be refunded.
struct Resets {
  /// The latest reset, by player (0: everyone) and Movement::key. A refund has nothing left to take there.
  std::map<std::pair<PlayerId, std::uint64_t>, EventNumber> events;
  /// What an item was priced in until an event.
  std::map<std::pair<ItemId, EventNumber>, std::string> currencies;
  Time expires = long_ago;  ///< with the last of those orders

  bool since(EventNumber order, PlayerId player, std::uint64_t key) const;
  /// Null if the item's currency is as it was.
  const std::string* currency_at(EventNumber order, ItemId item) const;
};

/// Records are appended at one end and dropped at the other. None changes: a refund appends the order again.
/// So checkpoints share one copy, and each stores only the bytes that are new.
class OrderLog {
 public:
  /// A chunk's number, and an offset in it.
  using Position = LogPosition;
  static constexpr std::size_t shard_count = 1024;

  /// See Engine::settle.
  void settle(Time time) { settled_ = std::max(settled_.value_or(time), time); }
  /// The time by which an order must have expired to be forgotten.
  Time horizon(Time now) const { return std::min(now, settled_.value_or(now)); }

  /// Starts to fetch what `find` will read.
  void prefetch(OrderKey key) const;
  /// Empty once it is forgotten, whether or not it has been dropped. Valid until the log changes.
  [[gnu::noinline]] std::string_view find(OrderKey key, Time now) const;
  LoggedOrder read(std::string_view record) const { return codec_.read(record); }
  /// Of a place that `add` gave. None once it has been dropped.
  std::optional<LoggedOrder> read_at(Position position) const {
    return position >= first_ && position < end_ ? std::optional(read(record_at(position))) : std::nullopt;
  }
  /// It takes the key over from any earlier record.
  [[gnu::noinline]] Position add(const LoggedOrder& order);
  void drop_expired(Time now, std::size_t budget, Position keep_from);
  void note_reset(PlayerId player, std::uint64_t key, EventNumber event, Time now);
  void note_currency(ItemId item, const std::string& was, EventNumber until, Time now);
  std::size_t size() const { return size_ + passed_over_; }
  void each_in_shard(std::size_t shard, const std::function<void(std::string_view)>& visit) const;

  // For checkpoints.

  Position first() const { return first_; }
  Position end() const { return end_; }
  /// Whole records from `from`, which moves on, up to the end of a chunk or to `until`.
  std::string_view slice(Position& from, Position until) const;
  /// Takes slices in their order. Returns false if the bytes are no records.
  bool restore(Position from, Position to, std::string_view bytes);
  /// For orders of format 1, which may come in any order and more than once.
  void restore(const LoggedOrder& order);
  /// Makes slices pass over all other orders.
  void restore_only(std::vector<OrderKey> keys);
  void save(ByteWriter& out) const;
  void load(ByteReader& in);

  Resets resets;

 private:
  struct Chunk {
    std::unique_ptr<char[]> bytes;
    std::size_t size = 0;
  };
  /// A hash table whose slots have 24 bits of a key above the low 40 of a position. There are many, so that
  /// growing one is never a long stall.
  struct Shard {
    std::vector<std::uint64_t> slots;
    std::size_t used = 0;
  };

  const Chunk& chunk_at(Position position) const;
  std::string_view record_at(Position position) const;
  Position after(Position position, std::size_t bytes) const;
  /// The key's slot, or the free one where it would go.
  std::size_t slot_of(const Shard& shard, OrderKey key) const;
  void index(OrderKey key, Position position);
  void unindex(OrderKey key, Position position);
  Position append(std::string_view record);
  char* room_for(std::size_t bytes);

  OrderCodec codec_;
  std::deque<Chunk> chunks_;  ///< from that of `first_` on
  std::vector<Shard> shards_;
  Position first_ = 0;
  Position end_ = 0;
  std::size_t size_ = 0;
  std::size_t passed_over_ = 0;  ///< by `restore_only`
  Time last_expiry_ = long_ago;
  std::optional<Time> settled_;
  std::optional<std::vector<OrderKey>> only_;
  std::vector<char> scratch_;
};

}  // namespace ducat::model
