#include "model/guard/guard.hpp"

#include <algorithm>

#include "model/base/hash.hpp"

namespace ducat::model {
namespace {

constexpr std::array<Side, 2> sides{Side::buy, Side::sell};

Lots lots_in(const Guard::Ledger& ledger, Side side, Time now) {
  Lots lots(side);
  for (const Guard::Ledger::Entry& entry : ledger.entries) {
    const Lot lot{entry.price.get(), entry.amount.get(), entry.ends.get(), entry.event.get()};
    if (lot.amount == 0) break;
    if (now < lot.ends) lots.append(lot);
  }
  return lots;
}

/// No price can pass such a lot.
bool is_needless(Side side, double price) { return price == no_limit(opposite(side)); }

void store(const Lots& lots, Guard::Head& head) {
  Guard::Ledger::Entry* entry = head.ledger.get()->entries.data();
  for (const Lot& lot : lots.all()) {
    entry->price.set(lot.price);
    entry->amount.set(lot.amount);
    entry->ends.set(lot.ends);
    (entry++)->event.set(lot.event);
  }
  if (lots.all().size() < Lots::capacity) entry->amount.set(0);
  head.limit.set(lots.limit());
}

void write_ledger(ByteWriter& out, const Guard::Ledger& ledger) {
  const Lots lots = lots_in(ledger, Side::buy, long_ago);
  out.put(ledger.held.lines, ledger.held.coins, lots.all().size());
  Time ends = never;  // most end together, so a difference takes one byte
  for (const Lot& lot : lots.all())
    out.put(lot.price, lot.amount, std::exchange(ends, lot.ends) - lot.ends, lot.event);
}

constexpr Guard::Ledger no_ledger{};

}  // namespace

Guard::Guard(std::size_t markets, CheckpointCycle& cycle, RetireList& retired, std::uint8_t record_type)
    : market_count_(markets),
      heads_(markets, 2, cycle, retired, [record_type](ByteWriter& out, Heads::Place at, const Head& head) {
        out.put(record_type, at.column, at.market, at.id);
        write_ledger(out, *head.ledger.get());
      }) {}

const Guard::Ledger& Guard::find(Side side, GuardPlace at) const {
  const Ledger* const ledger =
      at.market < market_count_ ? heads_.row(at.market).get(column_of(side), at.item).ledger.get() : nullptr;
  return ledger != nullptr ? *ledger : no_ledger;
}

Guard::Head& Guard::change(Side side, GuardPlace at) {
  Head& head = heads_.change(place(side, at));
  if (head.ledger.get() == nullptr) [[unlikely]]
    head.ledger.set(&ledgers_->emplace_back());
  return head;
}

void Guard::replace(GuardPlace at, const Lots& lots, Held held) {
  if (lots.empty() && held.lines == 0 && &find(lots.side(), at) == &no_ledger) return;
  Head& head = change(lots.side(), at);
  head.ledger.get()->held = held;
  store(lots, head);
}

void Guard::read_record(ByteReader& in) {
  Lots lots(in.next<bool>() ? Side::sell : Side::buy);
  const GuardPlace at{in.next<MarketId>(), in.next<ItemId>()};
  const Held held{in.next<std::int64_t>(), in.next<double>()};
  std::size_t left = in.count();
  if (!in.expect(at.market < market_count_ && left <= Lots::capacity)) return;
  for (Time ends = never; left > 0; --left) {
    const auto price = in.next<double>();
    const auto amount = in.next<double>();
    const auto earlier = in.next<Span>();
    if (!in.expect(price >= 0 && amount > 0 && earlier >= ends - never && earlier <= ends - long_ago)) return;
    lots.append({price, amount, ends -= earlier, in.next<EventNumber>()});
  }
  replace(at, lots, held);
}

void Guard::read_format_1_mark(Side side, GuardPlace at, Span window, ByteReader& in) {
  const auto ends = in.next<Time>();
  if (!in.expect(at.market < market_count_ && ends <= never)) return;
  // Of the latest trade's window, and of that and the one before.
  Lot current{in.next<double>(), infinity, ends + window, 0};
  Lot recent{in.next<double>(), infinity, ends, 0};
  in.get(current.event, recent.event);
  Lots lots(side);
  for (const Lot& lot : {recent, current}) {
    if (!is_needless(side, lot.price)) lots.add(lot);
  }
  replace(at, lots, {});
}

Lots Guard::lots(Side side, GuardPlace at, Time now) const {
  Lots lots = lots_in(find(side, {0, at.item}), side, now);
  const Lots own = lots_in(find(side, at), side, now);
  if (lots.empty()) return own;
  for (const Lot& lot : own.all()) lots.add(lot);
  return lots;
}

void Guard::record(Side side, GuardPlace at, const LotChange& line, const Lot& each, Time now) {
  if (line.used > 0) [[unlikely]] {
    const Ledger& other = find(opposite(side), at);
    Lots left = lots_in(other, opposite(side), now);
    left.use(line.used);
    replace(at, left,
            {other.held.lines + (line.held > 0 ? 1 : 0), math::at_most(other.held.coins + line.held, 1e300)});
  }
  Head& head = change(side, at);
  Lots lots = lots_in(*head.ledger.get(), side, now);
  for (const LotChange::Band& band : std::span(line.bands.data(), line.band_count)) {
    if (!is_needless(side, band.price))
      lots.add({math::at_most(band.price, 1e300), band.units * each.amount, each.ends, each.event});
  }
  store(lots, head);
}

void Guard::give_back(GuardPlace at, const Lot& lot, Time now) {
  if (lot.ends <= now) return;
  Head& head = change(Side::buy, at);
  Lots lots = lots_in(*head.ledger.get(), Side::buy, now);
  lots.add(lot);
  store(lots, head);
}

void Guard::withdraw(GuardPlace at, Walk prices, double amount, Time ends, Time now) {
  const Ledger& ledger = find(Side::sell, at);
  const Lots before = lots_in(ledger, Side::sell, now);
  const double dust = amount * lot_tolerance;
  Lots left(Side::sell);
  // The cheapest first, which is safe for the shop.
  // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile libstdc++'s views
  for (auto each = before.all().rbegin(); each != before.all().rend(); ++each) {
    Lot lot = *each;
    const bool is_its = lot.ends == ends && lot.price >= prices.lowest * (1 - lot_tolerance) &&
                        lot.price <= prices.highest * (1 + lot_tolerance);
    const double taken = is_its ? math::at_most(amount, lot.amount) : 0;
    amount -= taken;
    lot.amount -= taken;
    if (!is_its || lot.amount > dust) left.add(lot);
  }
  replace(at, left, ledger.held);
}

void Guard::clear(GuardPlace at) {
  for (const Side side : sides) replace(at, Lots(side), {});
}

void Guard::change_terms(GuardPlace at, const GuardTerms& terms, Time now, bool of_format_1) {
  if (!terms.is_on() || (at.market == 0 && terms.scope == ResaleScope::market)) return clear(at);
  const GuardPlace to{terms.ledger(at.market), at.item};
  for (const Side side : sides) {
    const Lots before = lots_in(find(side, at), side, now);
    const Held held = find(side, at).held;
    const auto stays = [&](const Lot& lot) { return lot.amount == infinity && !of_format_1; };
    Lots staying(side);
    for (const Lot& lot : before.all()) {
      if (stays(lot)) staying.append(lot);
    }
    replace(at, staying, {});
    const Ledger& there = find(side, to);
    Lots lots = lots_in(there, side, now);
    for (const Lot& lot : before.all()) {
      if (!stays(lot)) lots.add({lot.price, lot.amount, terms.end_of_lot(side, now), lot.event});
    }
    replace(to, lots, {there.held.lines + held.lines, there.held.coins + held.coins});
  }
}

void Guard::copy_from(const Guard& other, GuardPlace at) {
  for (const Side side : sides) replace(at, lots_in(other.find(side, at), side, long_ago), {});
}

void Guard::adopt(const Guard& old) {
  heads_.adopt(old.heads_, [](std::uint32_t column) { return std::optional(column); });
  ledgers_ = old.ledgers_;
}

std::vector<MarketId> Guard::markets() const {
  std::vector<MarketId> markets;
  heads_.each_table([&](MarketId market, std::uint32_t, const Heads::Table&) { markets.push_back(market); });
  std::sort(markets.begin(), markets.end());
  markets.erase(std::unique(markets.begin(), markets.end()), markets.end());
  return markets;
}

std::uint64_t Guard::digest(GuardPlace at, Time now) const {
  std::uint64_t sum = 0;
  for (const Side side : sides) {
    const Ledger& ledger = find(side, at);
    if (ledger.held.lines > 0) sum += Hash::of(index_of(side), ledger.held.lines, ledger.held.coins);
    const Lots lots = lots_in(ledger, side, now);
    for (const Lot& lot : lots.all()) sum += Hash::of(index_of(side), lot.price, lot.amount, lot.ends);
  }
  return sum;
}

}  // namespace ducat::model
