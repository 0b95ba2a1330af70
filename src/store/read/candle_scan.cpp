#include "store/read/candle_scan.hpp"

#include <map>
#include <tuple>

#include "store/journal_rows.hpp"
#include "store/read/timeline.hpp"
#include "store/reader.hpp"
#include "store/schema.hpp"

namespace ducat::store {
namespace {

constexpr std::size_t candles_per_snapshot = 8192;

CandleKey key_in(const Query& row, std::int64_t hour) {
  return {hour, row.integer<model::Id>(1), row.integer<model::Id>(2),
          static_cast<model::Id>(row.integer(3) / 2), row.integer(3) % 2 == 0 ? Side::buy : Side::sell};
}

CandleRow candle_in(const Query& row) {
  return {key_in(row, row.integer(0)),
          {row.integer(4), row.integer(5), row.real(6), row.real(7), row.real(8), row.real(9),
           row.integer(10), row.integer(11), row.real(12), row.integer(13), row.real(14)}};
}

/// The lines past the watermark, by key and then in order.
std::vector<TradedLine> unrolled_lines(Source& source, const CandleScan& scan) {
  const Snapshot snapshot(source);
  const Stretch hours = events_within(
      source.db(), snapshot.head(),
      {hour_of(scan.period.since) * model::hour, (hour_of(scan.period.until - 1) + 1) * model::hour});
  const EventNumber first = std::max(hours.first, snapshot.head().rolled_event + 1);
  const bool has_vendors = is_migrated(source.db());
  Query row = source.db().query(
      model::text(
          "SELECT at, item, market, side",
          has_vendors ? " + 2 * coalesce((SELECT currency FROM trade_listings WHERE id = t.id), 0)" : "",
          ", id >> 11, quantity, total, 0 FROM trade_rows AS t"
          " WHERE id >= ?1 * 2048 AND id < (?2 + 1) * 2048 AND (item = ?3 OR ?3 = 0) UNION ALL "
          "SELECT at, item, market, (action = 'sell')",
          has_vendors ? " + 2 * currency" : "",
          ", event, value, amount, 1 FROM event_rows"
          " WHERE event BETWEEN ?1 AND ?2 AND type IN ('refund', 'buy_back') AND (item = ?3 OR ?3 = 0)"),
      first, hours.last, scan.item);
  std::vector<TradedLine> lines;
  while (row.next()) {
    lines.push_back({key_in(row, hour_of(row.integer(0))), row.integer(4), row.integer(5), row.integer(6),
                     row.integer(7) != 0});
  }
  std::stable_sort(lines.begin(), lines.end(), [](const TradedLine& a, const TradedLine& b) {
    return a.key == b.key ? a.event < b.event : a.key < b.key;
  });
  return lines;
}

/// The next stored candles after the key `after`. None means that there are no more.
std::vector<CandleRow> stored_page(Source& source, const CandleScan& scan, const CandleKey& after) {
  const Snapshot snapshot(source);
  Connection& db = source.db();
  const std::int64_t last_hour = hour_of(scan.period.until - 1);
  std::vector<CandleRow> page;
  if (scan.item == 0) {
    Query row = db.query(
        "SELECT * FROM candle_rows WHERE (hour, item, market, side) > (?, ?, ?, ?) AND hour <= ?"
        " ORDER BY hour, item, market, side LIMIT ?",
        after.hour, after.item, after.market, after.stored_side(), last_hour, candles_per_snapshot);
    while (row.next()) page.push_back(candle_in(row));
    return page;
  }
  // One seek for each hour that had any trade, however many items there are.
  for (std::int64_t next = after.item == 0 ? after.hour : after.hour + 1;
       page.size() < candles_per_snapshot;) {
    const auto hour = db.integer("SELECT min(hour) FROM candle_rows WHERE hour >= ?", next);
    if (!hour || *hour > last_hour) break;
    Query row = db.query("SELECT * FROM candle_rows WHERE hour = ? AND item = ? ORDER BY market, side", *hour,
                         scan.item);
    while (row.next()) page.push_back(candle_in(row));
    next = *hour + 1;
  }
  return page;
}

}  // namespace

void each_candle(Source& source, const CandleScan& scan, const std::function<bool(const CandleRow&)>& visit) {
  if (scan.period.since >= scan.period.until) return;
  const std::vector<TradedLine> lines = unrolled_lines(source, scan);
  auto line = lines.begin();
  // The owner may have rolled some of the lines up by now, and the candle's last event shows which.
  const auto complete_and_visit = [&](CandleRow candle) {
    for (const EventNumber counted = candle.tally.last_event; line != lines.end() && line->key == candle.key;
         ++line) {
      if (line->event > counted) candle.tally.add(line->tally());
    }
    return (scan.market != 0 && candle.key.market != scan.market) || visit(candle);
  };
  for (CandleKey after{hour_of(scan.period.since)};;) {
    const std::vector<CandleRow> page = stored_page(source, scan, after);
    if (page.empty()) break;
    for (const CandleRow& stored : page) {
      while (line != lines.end() && line->key < stored.key) {
        if (!complete_and_visit({line->key})) return;
      }
      if (!complete_and_visit(stored)) return;
    }
    after = page.back().key;
  }
  while (line != lines.end() && complete_and_visit({line->key})) {
  }
}

Tally stored_candle(Connection& db, const CandleKey& key) {
  Query row = db.query("SELECT * FROM candle_rows WHERE hour = ? AND item = ? AND market = ? AND side = ?",
                       key.hour, key.item, key.market, key.stored_side());
  return row.next() ? candle_in(row).tally : Tally{};
}

Candle named_candle(Source& source, const CandleRow& row) {
  const Tally& tally = row.tally;
  return {row.key.hour * model::hour,
          source.name(model::Kind::item, row.key.item),
          source.name(model::Kind::market, row.key.market),
          row.key.side,
          tally.open,
          tally.high,
          tally.low,
          tally.close,
          tally.trades,
          tally.units,
          tally.gold,
          tally.refunded_units,
          tally.refunded_gold,
          source.name(model::Kind::currency, row.key.currency)};
}

Result<void> Reader::candles(const CandleFilter& filter, const PageSink<Candle>& sink) {
  Source& source = *source_;
  return guarded(source.path(), [&] {
    const std::int64_t hours = filter.interval / model::hour;
    if (hours < 1 || filter.interval % model::hour != 0)
      fail(Code::bad_argument, "a candle is a whole number of hours");
    const auto item = source.wanted_id(model::Kind::item, filter.item);
    const auto market = source.wanted_id(model::Kind::market, filter.market);
    if (!item || !market) return;
    Pager<Candle, PageSink<Candle>> pager(sink);
    std::map<CandleKey, Tally> interval;
    const auto end_interval = [&] {
      const bool wanted = std::all_of(interval.begin(), interval.end(), [&](const auto& entry) {
        return pager.add(named_candle(source, {entry.first, entry.second}));
      });
      interval.clear();
      return wanted;
    };
    each_candle(source, {filter.period, *item, *market}, [&](const CandleRow& row) {
      if (filter.side && row.key.side != *filter.side) return true;
      CandleKey key = row.key;
      key.hour = model::floor_divide(key.hour, hours) * hours;
      if (!interval.empty() && interval.begin()->first.hour != key.hour && !end_interval()) return false;
      interval[key].add(row.tally);
      return true;
    });
    end_interval();
    pager.flush();
  });
}

}  // namespace ducat::store
