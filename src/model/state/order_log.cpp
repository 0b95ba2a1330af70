#include "model/state/order_log.hpp"

#include <algorithm>

#include "model/base/prefetch.hpp"

namespace ducat::model {
namespace {

constexpr int offset_bits = 18;
constexpr std::size_t chunk_bytes = std::size_t{1} << offset_bits;
constexpr int position_bits = 40;
constexpr std::uint64_t position_mask = (std::uint64_t{1} << position_bits) - 1;
constexpr std::size_t most_length_bytes = 5;

constexpr OrderLog::Position next_chunk(OrderLog::Position position) {
  return (position | (chunk_bytes - 1)) + 1;
}

std::size_t shard_of(OrderKey key) { return key[1] % OrderLog::shard_count; }
/// Never 0, which is a free slot.
std::uint64_t tag_of(OrderKey key) { return key[0] >> position_bits | 1; }
std::size_t home_of(std::uint64_t tag, std::size_t slots) { return tag * slots >> (64 - position_bits); }
std::size_t next_slot(std::size_t at, std::size_t slots) { return at + 1 == slots ? 0 : at + 1; }

void resize(std::vector<std::uint64_t>& slots, std::size_t size) {
  std::vector<std::uint64_t> next(size);
  for (const std::uint64_t slot : slots) {
    if (slot == 0) continue;
    std::size_t at = home_of(slot >> position_bits, size);
    while (next[at] != 0) at = next_slot(at, size);
    next[at] = slot;
  }
  slots = std::move(next);
}

}  // namespace

bool Resets::since(EventNumber order, PlayerId player, std::uint64_t key) const {
  const auto later = [&](PlayerId whose) {
    const auto found = events.find({whose, key});
    return found != events.end() && found->second > order;
  };
  return later(0) || later(player);
}

const std::string* Resets::currency_at(EventNumber order, ItemId item) const {
  const auto next = currencies.upper_bound({item, order});
  return next != currencies.end() && next->first.first == item ? &next->second : nullptr;
}

void OrderLog::note_currency(ItemId item, const std::string& was, EventNumber until, Time now) {
  if (last_expiry_ <= now) return;
  resets.currencies[{item, until}] = was;
  resets.expires = last_expiry_;
}

void OrderLog::note_reset(PlayerId player, std::uint64_t key, EventNumber event, Time now) {
  if (last_expiry_ <= now) return;
  resets.events[{player, key}] = event;
  resets.expires = last_expiry_;
}

const OrderLog::Chunk& OrderLog::chunk_at(Position position) const {
  return chunks_[((position - first_ / chunk_bytes * chunk_bytes) & position_mask) >> offset_bits];
}

std::string_view OrderLog::record_at(Position position) const {
  const Chunk& chunk = chunk_at(position);
  return ByteReader(std::string_view(chunk.bytes.get(), chunk.size).substr(position % chunk_bytes))
      .next<std::string_view>();
}

/// A record that is larger than a chunk has one to itself.
OrderLog::Position OrderLog::after(Position position, std::size_t bytes) const {
  const bool ends_chunk = position % chunk_bytes + bytes >= chunk_at(position).size;
  return ends_chunk && next_chunk(position) <= end_ ? next_chunk(position) : position + bytes;
}

std::size_t OrderLog::slot_of(const Shard& shard, OrderKey key) const {
  for (std::size_t at = home_of(tag_of(key), shard.slots.size());; at = next_slot(at, shard.slots.size())) {
    const std::uint64_t slot = shard.slots[at];
    if (slot == 0 || (slot >> position_bits == tag_of(key) && OrderCodec::key_of(record_at(slot)) == key))
      return at;
  }
}

void OrderLog::prefetch(OrderKey key) const {
  if (shards_.empty()) return;
  const std::vector<std::uint64_t>& slots = shards_[shard_of(key)].slots;
  const std::uint64_t* const home = slots.data() + home_of(tag_of(key), slots.size());
  prefetch_line(home);
  if (!slots.empty()) prefetch_line(std::min(home + 7, &slots.back()));
}

std::string_view OrderLog::find(OrderKey key, Time now) const {
  if (shards_.empty() || shards_[shard_of(key)].used == 0) return {};
  const Shard& shard = shards_[shard_of(key)];
  const std::uint64_t slot = shard.slots[slot_of(shard, key)];
  return slot != 0 && OrderCodec::expiry_of(record_at(slot)) > horizon(now) ? record_at(slot)
                                                                            : std::string_view();
}

void OrderLog::index(OrderKey key, Position position) {
  shards_.resize(shard_count);
  Shard& shard = shards_[shard_of(key)];
  if (5 * (shard.used + 1) > 4 * shard.slots.size()) resize(shard.slots, shard.slots.size() * 3 / 2 + 4);
  std::uint64_t& slot = shard.slots[slot_of(shard, key)];
  shard.used += slot == 0 ? 1 : 0;
  size_ += slot == 0 ? 1 : 0;
  slot = tag_of(key) << position_bits | (position & position_mask);
}

void OrderLog::unindex(OrderKey key, Position position) {
  Shard& shard = shards_[shard_of(key)];
  std::vector<std::uint64_t>& slots = shard.slots;
  std::size_t hole = slot_of(shard, key);
  if (slots[hole] == 0 || ((slots[hole] ^ position) & position_mask) != 0) return;
  for (std::size_t at = next_slot(hole, slots.size()); slots[at] != 0; at = next_slot(at, slots.size())) {
    const std::size_t home = home_of(slots[at] >> position_bits, slots.size());
    const bool stays = hole < at ? hole < home && home <= at : hole < home || home <= at;
    if (!stays) slots[std::exchange(hole, at)] = slots[at];
  }
  slots[hole] = 0;
  --size_;
  if (4 * --shard.used < slots.size() && slots.size() > 8) resize(slots, 2 * shard.used + 4);
}

char* OrderLog::room_for(std::size_t bytes) {
  const bool is_open = chunks_.size() > end_ / chunk_bytes - first_ / chunk_bytes;
  if (is_open && end_ % chunk_bytes + bytes < chunk_bytes)
    return chunks_.back().bytes.get() + end_ % chunk_bytes;
  chunks_.push_back({std::make_unique_for_overwrite<char[]>(std::max(bytes, chunk_bytes))});
  if (is_open) end_ = next_chunk(end_);
  return chunks_.back().bytes.get() + end_ % chunk_bytes;
}

OrderLog::Position OrderLog::append(std::string_view record) {
  ByteCursor cursor{room_for(most_length_bytes + record.size())};
  BasicByteWriter(cursor).put(record);
  Chunk& chunk = chunks_.back();
  chunk.size = static_cast<std::size_t>(cursor.at - chunk.bytes.get());
  const Position position = end_;
  end_ = std::min(end_ / chunk_bytes * chunk_bytes + chunk.size, next_chunk(end_));
  index(OrderCodec::key_of(record), position);
  return position;
}

OrderLog::Position OrderLog::add(const LoggedOrder& order) {
  scratch_.resize(std::max(scratch_.size(), OrderCodec::most_bytes(order)));
  ByteCursor cursor{scratch_.data()};
  codec_.write(order, cursor);
  last_expiry_ = std::max(last_expiry_, order.expires);
  return append({scratch_.data(), cursor.at});
}

void OrderLog::drop_expired(Time now, std::size_t budget, Position keep_from) {
  if (resets.expires <= now && resets.expires != long_ago) resets = {};
  for (; budget > 0 && first_ < std::min(end_, keep_from); --budget) {
    const char* const start = chunks_.front().bytes.get() + first_ % chunk_bytes;
    std::size_t bytes = 0;
    if (first_ % chunk_bytes < chunks_.front().size) {
      const std::string_view record = record_at(first_);
      if (OrderCodec::expiry_of(record) > horizon(now)) return;
      unindex(OrderCodec::key_of(record), first_);
      bytes = static_cast<std::size_t>(record.data() + record.size() - start);
    }
    first_ = after(first_, bytes);
    if (first_ % chunk_bytes == 0) chunks_.pop_front();
  }
}

void OrderLog::each_in_shard(std::size_t shard, const std::function<void(std::string_view)>& visit) const {
  if (shards_.empty()) return;
  for (const std::uint64_t slot : shards_[shard].slots) {
    if (slot != 0) visit(record_at(slot));
  }
}

std::string_view OrderLog::slice(Position& from, Position until) const {
  const Chunk& chunk = chunk_at(from);
  const bool ends_here = until < next_chunk(from);
  const std::string_view bytes(chunk.bytes.get() + from % chunk_bytes,
                               chunk.bytes.get() + (ends_here ? until % chunk_bytes : chunk.size));
  from = ends_here ? until : next_chunk(from);
  return bytes;
}

bool OrderLog::restore(Position from, Position to, std::string_view bytes) {
  if (!only_) {
    if (chunks_.empty()) first_ = end_ = from;
    if (from != end_) return false;
  }
  for (ByteReader in(bytes); !in.done();) {
    const auto record = in.next<std::string_view>();
    if (record.size() <= sizeof(OrderKey)) return false;
    if (only_ && !std::binary_search(only_->begin(), only_->end(), OrderCodec::key_of(record))) continue;
    const std::size_t before = size_;
    append(record);
    passed_over_ -= std::min(passed_over_, size_ - before);
  }
  if (only_ || end_ == to) return true;
  room_for(0);  // the chunk must be there, even if all its records had expired
  return std::exchange(end_, to) < to && to % chunk_bytes == 0;
}

void OrderLog::restore(const LoggedOrder& order) {
  const std::string_view known = find(order.key, long_ago);
  if (known.empty() || read(known).event <= order.event) add(order);
}

void OrderLog::restore_only(std::vector<OrderKey> keys) {
  std::sort(keys.begin(), keys.end());
  only_ = std::move(keys);
}

void OrderLog::save(ByteWriter& out) const {
  out.put(last_expiry_, size_);
  codec_.save(out);
}

void OrderLog::load(ByteReader& in) {
  in.get(last_expiry_, passed_over_);
  if (!only_) passed_over_ = 0;
  codec_.load(in);
}

}  // namespace ducat::model
