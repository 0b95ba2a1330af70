#include "model/guard/guard.hpp"

#include <algorithm>

#include "model/base/hash.hpp"

namespace ducat::model {

Guard::Guard(std::size_t markets, CheckpointCycle& cycle, RetireList& retired, std::uint8_t record_type)
    : market_count_(markets),
      marks_(markets, 2, cycle, retired, [record_type](ByteWriter& out, Marks::Place at, const Mark& mark) {
        out.put(record_type, at.column, at.market, at.id, mark.ends.get(), mark.current.get(),
                mark.recent.get(), mark.current_event, mark.recent_event);
      }) {}

void Guard::read_record(ByteReader& in) {
  const Side side = in.next<bool>() ? Side::sell : Side::buy;
  read_mark(side, {in.next<MarketId>(), in.next<ItemId>()}, in);
}

void Guard::read_mark(Side side, GuardPlace at, ByteReader& in) {
  const Mark mark{in.next<Time>(), in.next<double>(), in.next<double>(), in.next<EventNumber>(),
                  in.next<EventNumber>()};
  if (in.expect(at.market < market_count_)) marks_.change(place(side, at)) = mark;
}

void Guard::record(Side side, GuardPlace at, double price, EventNumber event, Time now, Periods windows) {
  const auto beats = [&](double other) { return side == Side::buy ? price < other : price > other; };
  const Mark* const before = marks_.find(place(side, at));
  const bool is_new_window = before == nullptr || now >= before->ends.get();
  if (!is_new_window && !beats(before->current.get())) return;
  Mark& mark = marks_.change(place(side, at));
  if (is_new_window) {
    const double none = side == Side::buy ? infinity : 0;
    mark = {windows.start_of(windows.index(now) + 1), none, mark.price(now, windows.length, none), 0,
            mark.current_event};
    if (!beats(none)) return;
  }
  mark.current.set(price);
  mark.current_event = event;
  if (!beats(mark.recent.get())) return;
  mark.recent.set(price);
  mark.recent_event = event;
}

EventNumber Guard::cause(Side side, GuardPlace at, Time now) const {
  const Mark* const mark = marks_.find(place(opposite(side), at));
  return mark != nullptr ? mark->event(now) : 0;
}

void Guard::clear(GuardPlace at) {
  for (const Side side : {Side::buy, Side::sell}) {
    if (marks_.find(place(side, at)) != nullptr) marks_.change(place(side, at)) = {};
  }
}

void Guard::change_windows(GuardPlace at, Periods before, Periods after, Time now) {
  for (const Side side : {Side::buy, Side::sell}) {
    if (marks_.find(place(side, at)) == nullptr) continue;
    const Mark mark = std::exchange(marks_.change(place(side, at)), {});
    if (const double price = mark.price(now, before.length, -1); price >= 0)
      record(side, at, price, mark.event(now), now, after);
  }
}

void Guard::copy_from(const Guard& other, GuardPlace at) {
  for (const Side side : {Side::buy, Side::sell}) {
    const Mark* const mark = at.market < other.market_count_ ? other.marks_.find(place(side, at)) : nullptr;
    if (mark != nullptr) marks_.change(place(side, at)) = *mark;
  }
}

void Guard::adopt(const Guard& old) {
  marks_.adopt(old.marks_, [](std::uint32_t column) { return std::optional(column); });
}

std::vector<MarketId> Guard::markets() const {
  std::vector<MarketId> markets;
  marks_.each_table([&](MarketId market, std::uint32_t, const Marks::Table&) { markets.push_back(market); });
  std::sort(markets.begin(), markets.end());
  markets.erase(std::unique(markets.begin(), markets.end()), markets.end());
  return markets;
}

std::uint64_t Guard::digest(GuardPlace at, Span window, Time now) const {
  std::uint64_t sum = 0;
  for (const Side side : {Side::buy, Side::sell}) {
    const Mark* const mark = marks_.find(place(side, at));
    const double price = mark != nullptr ? mark->price(now, window, -1) : -1;
    if (price >= 0) sum += Hash::of(index_of(side), mark->ends.get(), mark->current.get(), price);
  }
  return sum;
}

}  // namespace ducat::model
