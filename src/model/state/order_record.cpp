#include "model/state/order_record.hpp"

#include "model/base/wide.hpp"
#include "model/state/counter_key.hpp"

namespace ducat::model {
namespace {

constexpr std::size_t most_usual = 4096;

// Checkpoints store these bits.
enum OrderFlag : unsigned {
  sells = 1,
  flat = 2,
  limited = 4,
  modified = 8,
  bound = 16,
  offered = 32,
  paid = 64,
  hashed = 128,
  influences = 256,
  refunded = 512,
  vended = 1024,
  in_account = 2048,
  chained = 4096,
};
enum LineFlag : unsigned { costs_a_coin = 1, has_quality = 2, has_extras = 4 };
enum ExtraFlag : unsigned {
  stocked = 1,
  bundled = 2,
  has_costs = 4,
  has_lots = 8,
  lots_last = 16,
  was_pinned = 32,
  named = 64,
  own_price = 128,
};
enum RunFlag : unsigned { has_constant = 1, has_peak = 2 };

constexpr unsigned flag_if(bool holds, unsigned flag) { return holds ? flag : 0; }

/// A usual movement's market is 1 for the order's, or 0 for all.
std::uint64_t placed(std::uint64_t usual_key, const LoggedLine& line, MarketId market) {
  CounterAddress at = CounterKey::address(usual_key);
  at.index = at.scope == Scope::item ? line.item : at.scope == Scope::family ? line.family : 0;
  at.market = static_cast<std::uint16_t>(at.market * market);
  return CounterKey::of(CounterKey::edition(usual_key), at);
}

Money priced_first(const LoggedLine& line, std::int64_t units) {
  double sum = 0;
  auto left = static_cast<double>(units);
  for (auto run = line.runs.begin(); run != line.runs.end() && left > 0; left -= run->count, ++run) {
    sum += run->sum_of_first(std::min(left, run->count));
  }
  return line.billing.total(sum, units);
}

unsigned extra_flags(const LoggedLine& line) {
  const LineExtras& extras = line.extras;
  return flag_if(extras.moved_stock, stocked) | flag_if(line.billing.bundle != 1, bundled) |
         flag_if(!extras.costs.empty(), has_costs) | flag_if(!extras.lots.empty(), has_lots) |
         flag_if(extras.used_lots_last, lots_last) | flag_if(extras.pinned, was_pinned) |
         flag_if(extras.listing != 0 || extras.currency != 0, named) |
         flag_if(extras.base_price != 0, own_price);
}

[[gnu::noinline]] ByteCursor write_extras(const LoggedLine& line, unsigned flags, ByteCursor cursor) {
  const LineExtras& extras = line.extras;
  BasicByteWriter out(cursor);
  out.put(flags);
  if (flags & bundled) out.put(line.billing.bundle);
  if (flags & named) out.put(extras.listing, extras.currency);
  if (flags & own_price) out.put(extras.base_price, extras.quality);
  if (flags & has_costs) out.put(extras.costs.size());
  for (const Amount& cost : extras.costs) out.put(cost.name, cost.amount);
  if (flags & has_lots) out.put(extras.lots.size());
  for (const UsedLot& lot : extras.lots) out.put(lot.price, lot.amount, never - lot.ends, lot.event);
  return cursor;
}

void read_extras(LoggedLine& line, ByteReader& in) {
  const auto flags = in.next<unsigned>();
  LineExtras& extras = line.extras;
  extras.moved_stock = (flags & stocked) != 0;
  extras.used_lots_last = (flags & lots_last) != 0;
  extras.pinned = (flags & was_pinned) != 0;
  if (flags & bundled) line.billing.bundle = std::max<std::int64_t>(in.next<std::int64_t>(), 1);
  if (flags & named) in.get(extras.listing, extras.currency);
  if (flags & own_price) in.get(extras.base_price, extras.quality);
  if (flags & has_costs) extras.costs.resize(in.count());
  for (Amount& cost : extras.costs) in.get(cost.name, cost.amount);
  if (flags & has_lots) extras.lots.resize(in.count());
  for (UsedLot& lot : extras.lots)
    lot = {in.next<double>(), in.next<double>(), never - in.next<Span>(), in.next<EventNumber>()};
}

}  // namespace

Money LoggedLine::cost_of_first(std::int64_t units) const {
  if (units <= 0 || units >= quantity) return units <= 0 ? 0 : total;
  // A total that the host named is shared out as ducat's own would be.
  const Money priced = billing.flat ? 0 : priced_first(*this, quantity);
  const Wide part = Wide{total} * (priced > 0 ? priced_first(*this, units) : units);
  const Wide whole = priced > 0 ? priced : quantity;
  return std::min(total, static_cast<Money>((part + (billing.side == Side::buy ? whole - 1 : 0)) / whole));
}

Money LoggedOrder::total() const {
  Money sum = 0;
  for (const LoggedLine& line : lines) sum += line.total;
  return sum;
}

std::size_t OrderCodec::most_bytes(const LoggedOrder& order) {
  std::size_t bytes = 256;
  for (const LoggedLine& line : order.lines) {
    bytes += 128 + 32 * line.runs.size() + 40 * (line.movements.size() + line.extras.lots.size());
    for (const Amount& cost : line.extras.costs) bytes += 16 + cost.name.size();
  }
  return bytes;
}

std::uint32_t OrderCodec::number_of(Usual usual) {
  numbers_.resize(2 * most_usual);
  for (std::size_t at = (usual.key ^ std::bit_cast<std::uint64_t>(usual.step)) * 0x9e3779b97f4a7c15 >> 40;;
       ++at) {
    std::uint16_t& number = numbers_[at % (2 * most_usual)];
    if (number == 0 && usual_.size() < most_usual) {
      usual_.push_back(usual);
      number = static_cast<std::uint16_t>(usual_.size());
    }
    if (number == 0 || usual_[number - 1] == usual) return number;
  }
}

void OrderCodec::write(const LoggedOrder& order, ByteCursor& cursor) {
  const OrderTerms& terms = order.terms;
  const Billing billing = order.lines.empty() ? Billing{} : order.lines.front().billing;
  const unsigned flags =
      flag_if(billing.side == Side::sell, sells) | flag_if(billing.flat, flat) |
      flag_if(terms.limit.has_value(), limited) | flag_if(terms.modifier != 1, modified) |
      flag_if(terms.bound, bound) | flag_if(terms.offered, offered) | flag_if(terms.paid.has_value(), paid) |
      flag_if(order.contents != 0, hashed) | flag_if(order.group != 0, influences) |
      flag_if(order.refunded_units != 0, refunded) | flag_if(order.vendor != 0, vended) |
      flag_if(order.holder != order.player, in_account) | flag_if(order.previous_buy != 0, chained);
  ByteCursor own = cursor;  // which the bytes cannot alias
  own.append(reinterpret_cast<const char*>(order.key.data()), sizeof order.key);
  BasicByteWriter out(own);
  out.put(order.at, order.expires - order.at, order.event, flags, order.player, order.market);
  if (terms.limit) out.put(*terms.limit);
  if (flags & modified) out.put(terms.modifier);
  if (flags & hashed) out.put(order.contents);
  if (flags & influences) out.put(order.group, order.influence_per_coin);
  if (flags & refunded)
    out.put(order.refunded_units, order.refunded_before, order.refund_event, order.refund_total);
  if (flags & vended) out.put(order.vendor);
  if (flags & in_account) out.put(order.holder);
  if (flags & chained) out.put(order.previous_buy);
  for (const LoggedLine& line : order.lines) {
    const double quality = line.billing.quality;
    const unsigned extras = extra_flags(line);
    out.put(line.item, line.family, line.quantity, line.total,
            line.runs.size() << 3 | flag_if(extras != 0, has_extras) |
                flag_if(line.billing.least != 0, costs_a_coin) | flag_if(quality != 1, has_quality));
    if (quality != 1) out.put(quality);
    if (extras != 0) own = write_extras(line, extras, own);
    for (const Run& run : line.runs) {
      out.put(static_cast<std::uint32_t>(run.count) << 2 | flag_if(run.constant != 0, has_constant) |
              flag_if(run.peak != 0, has_peak));
      if (run.constant != 0) out.put(run.constant);
      if (run.peak != 0) out.put(run.peak, run.log_ratio);
    }
    out.put(line.movements.size());
    for (const Movement& movement : line.movements) {
      const CounterAddress at = CounterKey::address(movement.key);
      const std::uint64_t key =
          CounterKey::of(CounterKey::edition(movement.key), {0, at.market != 0, at.scope});
      const std::uint32_t number = movement.is_usual ? number_of({key, movement.step}) : 0;
      const bool is_cut_short = movement.moved != static_cast<double>(line.quantity) * movement.step;
      out.put(number << 2 | flag_if(movement.from.has_value(), 2) | flag_if(is_cut_short, 1));
      if (number == 0) out.put(movement.key, movement.step);
      if (is_cut_short) out.put(movement.moved);
      if (movement.from) out.put(*movement.from);
    }
  }
  cursor = own;
}

OrderKey OrderCodec::key_of(std::string_view bytes) {
  OrderKey key{};
  bytes.copy(reinterpret_cast<char*>(key.data()), sizeof key);
  return key;
}

Time OrderCodec::expiry_of(std::string_view bytes) {
  ByteReader in(bytes.substr(sizeof(OrderKey)));
  const auto at = in.next<Time>();
  return at + in.next<Span>();
}

LoggedOrder OrderCodec::read(std::string_view bytes) const {
  LoggedOrder order{key_of(bytes)};
  ByteReader in(bytes.substr(sizeof(OrderKey)));
  unsigned flags = 0;
  in.get(order.at, order.expires, order.event, flags, order.player, order.market);
  order.expires += order.at;
  OrderTerms& terms = order.terms;
  terms = {.flat = (flags & flat) != 0, .bound = (flags & bound) != 0, .offered = (flags & offered) != 0};
  if (flags & limited) terms.limit = in.next<Money>();
  if (flags & modified) in.get(terms.modifier);
  if (flags & hashed) in.get(order.contents);
  if (flags & influences) in.get(order.group, order.influence_per_coin);
  if (flags & refunded)
    in.get(order.refunded_units, order.refunded_before, order.refund_event, order.refund_total);
  if (flags & vended) in.get(order.vendor);
  order.holder = flags & in_account ? in.next<PlayerId>() : order.player;
  if (flags & chained) in.get(order.previous_buy);
  while (!in.done()) {
    LoggedLine& line = order.lines.emplace_back();
    std::size_t runs = 0;
    in.get(line.item, line.family, line.quantity, line.total, runs);
    line.billing = {flags & sells ? Side::sell : Side::buy, terms.flat, runs & costs_a_coin ? 1 : 0,
                    runs & has_quality ? in.next<double>() : 1};
    if (runs & has_extras) read_extras(line, in);
    line.runs.resize(std::min(runs >> 3, in.rest().size()));
    for (Run& run : line.runs) {
      const auto count = in.next<std::uint32_t>();
      run.count = count >> 2;
      if (count & has_constant) in.get(run.constant);
      if (count & has_peak) in.get(run.peak, run.log_ratio);
    }
    line.movements.resize(in.count());
    for (Movement& movement : line.movements) {
      const auto code = in.next<std::uint32_t>();
      if (const std::size_t number = code >> 2; number != 0 && in.expect(number <= usual_.size())) {
        movement = {placed(usual_[number - 1].key, line, order.market), usual_[number - 1].step, 0, true};
      } else {
        in.get(movement.key, movement.step);
      }
      movement.moved = code & 1 ? in.next<double>() : static_cast<double>(line.quantity) * movement.step;
      if (code & 2) movement.from = in.next<double>();
    }
  }
  if (flags & paid) terms.paid = order.total();
  return order;
}

LoggedOrder OrderCodec::read_format_1(ByteReader& in) {
  LoggedOrder order{order_key(in.next<std::string_view>())};
  ByteReader body(in.next<std::string_view>());
  Money total = 0;
  in.get(order.contents, order.expires, order.event, total, order.refunded_units, order.refund_event,
         order.refund_total);
  body.get(order.at, order.player, order.market, order.group);
  order.holder = order.player;
  if (order.group != 0) body.get(order.influence_per_coin);
  order.lines.resize(body.count());
  for (LoggedLine& line : order.lines) {
    Billing& billing = line.billing;
    body.get(line.item, line.quantity, line.total, billing.side, billing.flat, billing.least,
             billing.quality);
    line.runs.resize(body.count());
    for (Run& run : line.runs) {
      run.count = static_cast<double>(body.next<std::int64_t>());
      body.get(run.constant);
      if (body.next<bool>()) body.get(run.peak, run.log_ratio);
    }
    line.movements.resize(body.count());
    for (Movement& movement : line.movements) body.get(movement.key, movement.step, movement.moved);
  }
  in.expect(body.sound() && !order.lines.empty());
  return order;
}

void OrderCodec::save(ByteWriter& out) const {
  out.put(usual_.size());
  for (const Usual& usual : usual_) out.put(usual.key, usual.step);
}

void OrderCodec::load(ByteReader& in) {
  *this = {};
  for (std::size_t left = in.count(); left > 0; --left)
    number_of({in.next<std::uint64_t>(), in.next<double>()});
}

}  // namespace ducat::model
