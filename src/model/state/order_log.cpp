#include "model/state/order_log.hpp"

#include <algorithm>

namespace ducat::model {
namespace {

Money priced_first(const LoggedLine& line, std::int64_t units) {
  double sum = 0;
  double left = line.billing.flat ? 1 : static_cast<double>(units);
  for (auto run = line.runs.begin(); run != line.runs.end() && left > 0; left -= run->count, ++run) {
    sum += run->sum_of_first(std::min(left, run->count));
  }
  return line.billing.total(sum, units);
}

}  // namespace

Money LoggedLine::cost_of_first(std::int64_t units) const {
  if (units <= 0 || units >= quantity) return units <= 0 ? 0 : total;
  // A total that the host named is shared out as ducat's own would be.
  __extension__ using Wide = __int128;
  const Money priced = priced_first(*this, quantity);
  const Wide part = Wide{total} * (priced > 0 ? priced_first(*this, units) : units);
  const Wide whole = priced > 0 ? priced : quantity;
  return std::min(total, static_cast<Money>((part + (billing.side == Side::buy ? whole - 1 : 0)) / whole));
}

std::string OrderBody::pack() const {
  std::string bytes;
  ByteWriter out(bytes);
  out.put(at, player, market, group);
  if (group != 0) out.put(influence_per_coin);
  out.put(lines.size());
  for (const LoggedLine& line : lines) {
    const Billing& billing = line.billing;
    out.put(line.item, line.quantity, line.total, billing.side, billing.flat, billing.least, billing.quality);
    out.put(line.runs.size());
    for (const Run& run : line.runs) {
      out.put(static_cast<std::int64_t>(run.count), run.constant, run.peak != 0);
      if (run.peak != 0) out.put(run.peak, run.log_ratio);
    }
    out.put(line.movements.size());
    for (const Movement& movement : line.movements) out.put(movement.key, movement.step, movement.moved);
  }
  bytes.shrink_to_fit();
  return bytes;
}

OrderBody OrderBody::unpack(std::string_view bytes) {
  OrderBody body;
  ByteReader in(bytes);
  in.get(body.at, body.player, body.market, body.group);
  if (body.group != 0) in.get(body.influence_per_coin);
  body.lines.resize(in.count());
  for (LoggedLine& line : body.lines) {
    Billing& billing = line.billing;
    in.get(line.item, line.quantity, line.total, billing.side, billing.flat, billing.least, billing.quality);
    line.runs.resize(in.count());
    for (Run& run : line.runs) {
      run.count = static_cast<double>(in.next<std::int64_t>());
      in.get(run.constant);
      if (in.next<bool>()) in.get(run.peak, run.log_ratio);
    }
    line.movements.resize(in.count());
    for (Movement& movement : line.movements) in.get(movement.key, movement.step, movement.moved);
  }
  return body;
}

bool Resets::since(EventNumber order, PlayerId player, std::uint64_t key) const {
  const auto later = [&](PlayerId whose) {
    const auto found = events.find({whose, key});
    return found != events.end() && found->second > order;
  };
  return later(0) || later(player);
}

void OrderLog::note_reset(PlayerId player, std::uint64_t key, EventNumber event, Time now) {
  if (last_expiry_ <= now) return;
  resets.events[{player, key}] = event;
  resets.expires = last_expiry_;
}

LoggedOrder* OrderLog::find(OrderKey key, Time now) const {
  if (shards_.empty()) return nullptr;
  const Index& index = shards_[shard_of(key)];
  const auto found = index.find(key);
  return found != index.end() && found->second->expires > horizon(now) ? found->second : nullptr;
}

LoggedOrder& OrderLog::add(LoggedOrder order) {
  shards_.resize(shard_count);
  order.place = end_place();
  last_expiry_ = std::max(last_expiry_, order.expires);
  LoggedOrder& added = orders_.emplace_back(std::move(order));
  shards_[shard_of(added.key)][added.key] = &added;
  return added;
}

void OrderLog::restore(LoggedOrder order) {
  LoggedOrder* const known = find(order.key, long_ago);
  if (known == nullptr || known->event < order.event) {
    add(std::move(order));
  } else if (known->event == order.event) {
    known->refunded_units = order.refunded_units;
    known->refund_event = order.refund_event;
    known->refund_total = order.refund_total;
  }
}

void OrderLog::drop_expired(Time now, std::size_t budget) {
  if (resets.expires <= now && !resets.events.empty()) resets = {};
  for (; budget > 0 && !orders_.empty() && orders_.front().expires <= horizon(now);
       --budget, ++first_place_) {
    const OrderKey key = orders_.front().key;
    if (find(key, long_ago) == &orders_.front()) shards_[shard_of(key)].erase(key);
    orders_.pop_front();
  }
}

}  // namespace ducat::model
