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

}  // namespace

Guard::Guard(std::size_t markets, CheckpointCycle& cycle, RetireList& retired, std::uint8_t record_type)
    : market_count_(markets),
      ledgers_(markets, 2, cycle, retired,
               [record_type](ByteWriter& out, Ledgers::Place at, const Ledger& ledger) {
                 const Lots lots = lots_in(ledger, Side::buy, long_ago);
                 out.put(record_type, at.column, at.market, at.id, ledger.held_lines, ledger.held_coins,
                         lots.all().size());
                 Time ends = never;  // most end together, so a difference takes one byte
                 for (const Lot& lot : lots.all())
                   out.put(lot.price, lot.amount, std::exchange(ends, lot.ends) - lot.ends, lot.event);
               }),
      limits_(markets, 2, untracked_, retired, {}) {}

void Guard::read_record(ByteReader& in) {
  Lots lots(in.next<bool>() ? Side::sell : Side::buy);
  const GuardPlace at{in.next<MarketId>(), in.next<ItemId>()};
  Ledger ledger{in.next<std::int64_t>(), in.next<double>()};
  std::size_t left = in.count();
  if (!in.expect(at.market < market_count_ && left <= Lots::capacity)) return;
  for (Time ends = never; left > 0; --left) {
    const auto price = in.next<double>();
    const auto amount = in.next<double>();
    const auto earlier = in.next<Span>();
    if (!in.expect(price >= 0 && amount > 0 && earlier >= ends - never && earlier <= ends - long_ago)) return;
    lots.append({price, amount, ends -= earlier, in.next<EventNumber>()});
  }
  store(lots, at, ledgers_.change(place(lots.side(), at)) = ledger);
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
  store(lots, at, ledgers_.change(place(side, at)));
}

Lots Guard::lots(Side side, GuardPlace at, Time now) const {
  Lots lots = lots_in(ledgers_.row(0).get(column_of(side), at.item), side, now);
  const Lots own = lots_in(ledgers_.row(at.market).get(column_of(side), at.item), side, now);
  if (lots.empty()) return own;
  for (const Lot& lot : own.all()) lots.add(lot);
  return lots;
}

void Guard::store(const Lots& lots, GuardPlace at, Ledger& ledger) {
  Ledger::Entry* entry = ledger.entries.data();
  for (const Lot& lot : lots.all()) {
    entry->price.set(lot.price);
    entry->amount.set(lot.amount);
    entry->ends.set(lot.ends);
    (entry++)->event.set(lot.event);
  }
  if (lots.all().size() < Lots::capacity) entry->amount.set(0);
  limits_.change({at.market, column_of(lots.side()), at.item}).set(lots.limit());
}

void Guard::record(Side side, GuardPlace at, const LotChange& change, const Lot& each, Time now) {
  if (change.used > 0) [[unlikely]] {
    Ledger& other = ledgers_.change(place(opposite(side), at));
    Lots left = lots_in(other, opposite(side), now);
    left.use(change.used);
    store(left, at, other);
    other.held_lines += change.held > 0 ? 1 : 0;
    other.held_coins = math::at_most(other.held_coins + change.held, 1e300);
  }
  Ledger& ledger = ledgers_.change(place(side, at));
  Lots lots = lots_in(ledger, side, now);
  for (const LotChange::Band& band : std::span(change.bands.data(), change.band_count)) {
    if (!is_needless(side, band.price))
      lots.add({math::at_most(band.price, 1e300), band.units * each.amount, each.ends, each.event});
  }
  store(lots, at, ledger);
}

void Guard::clear(GuardPlace at) {
  for (const Side side : sides) {
    if (ledgers_.find(place(side, at)) != nullptr)
      store(Lots(side), at, ledgers_.change(place(side, at)) = {});
  }
}

void Guard::change_terms(GuardPlace at, const GuardTerms& terms, Time now) {
  if (!terms.is_on() || (at.market == 0 && terms.scope == ResaleScope::market)) return clear(at);
  const GuardPlace to{terms.ledger(at.market), at.item};
  for (const Side side : sides) {
    if (ledgers_.find(place(side, at)) == nullptr) continue;
    Ledger& source = ledgers_.change(place(side, at));
    const Ledger moved = std::exchange(source, {});
    store(Lots(side), at, source);
    Ledger& ledger = ledgers_.change(place(side, to));
    ledger.held_lines += moved.held_lines;
    ledger.held_coins += moved.held_coins;
    Lots lots = lots_in(ledger, side, now);
    const Lots added = lots_in(moved, side, now);
    const Time ends = terms.end_of_lot(side, now);
    for (const Lot& lot : added.all())
      lots.add({lot.price, lot.amount, lot.amount == infinity && ends == never ? lot.ends : ends, lot.event});
    store(lots, to, ledger);
  }
}

void Guard::copy_from(const Guard& other, GuardPlace at) {
  for (const Side side : sides) {
    const Ledger* const ledger =
        at.market < other.market_count_ ? other.ledgers_.find(place(side, at)) : nullptr;
    if (ledger != nullptr) store(lots_in(*ledger, side, long_ago), at, ledgers_.change(place(side, at)));
  }
}

void Guard::adopt(const Guard& old) {
  const auto same = [](std::uint32_t column) { return std::optional(column); };
  ledgers_.adopt(old.ledgers_, same);
  limits_.adopt(old.limits_, same);
}

std::vector<MarketId> Guard::markets() const {
  std::vector<MarketId> markets;
  ledgers_.each_table(
      [&](MarketId market, std::uint32_t, const Ledgers::Table&) { markets.push_back(market); });
  std::sort(markets.begin(), markets.end());
  markets.erase(std::unique(markets.begin(), markets.end()), markets.end());
  return markets;
}

std::uint64_t Guard::digest(GuardPlace at, Time now) const {
  std::uint64_t sum = 0;
  for (const Side side : sides) {
    const Ledger& ledger = ledgers_.row(at.market).get(column_of(side), at.item);
    if (ledger.held_lines > 0) sum += Hash::of(index_of(side), ledger.held_lines, ledger.held_coins);
    const Lots lots = lots_in(ledger, side, now);
    for (const Lot& lot : lots.all()) sum += Hash::of(index_of(side), lot.price, lot.amount, lot.ends);
  }
  return sum;
}

}  // namespace ducat::model
