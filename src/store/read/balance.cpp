// Reader's calls about the money outside the shops, and in wallets.
#include <algorithm>

#include "store/candle_rows.hpp"
#include "store/read/source.hpp"
#include "store/reader.hpp"
#include "store/restore.hpp"
#include "store/schema.hpp"

namespace ducat::store {
namespace {

std::vector<Balance> stored_balances(Connection& db, std::int64_t first_hour, std::int64_t last_hour) {
  std::vector<Balance> balances;
  Query row = db.query("SELECT * FROM balance_rows WHERE hour BETWEEN ? AND ? ORDER BY hour, currency",
                       first_hour, last_hour);
  while (row.next()) {
    balances.push_back({{row.integer(0), std::string(row.bytes(1)), row.real(2), row.integer(3), row.real(4),
                         row.real(5), row.real(6), row.real(7), row.real(8), row.real(9),
                         row.is_null(10) ? std::nullopt : std::optional(row.real(10))}});
  }
  return balances;
}

std::optional<double> gap_of(Connection& db, const Balance& balance) {
  Query before = db.query(
      "SELECT supply, (SELECT total(faucets - sinks) FROM flow_rows"
      "                WHERE hour > b.hour AND hour <= ?1 AND currency = ?2)"
      " FROM balance_rows AS b WHERE hour < ?1 AND currency = ?2 ORDER BY hour DESC LIMIT 1",
      balance.hour, balance.currency);
  // A game that reports no wallets would have all its flows as a gap.
  if (!before.next() || (before.real(0) == 0 && balance.supply == 0)) return std::nullopt;
  return balance.supply - before.real(0) - before.real(1);
}

}  // namespace

Result<std::map<std::string, double>> Reader::shops_net(const Period& period) {
  Source& source = *source_;
  Period unsummed = period;  // the hours up to that of the migration have only candles
  Result<std::map<std::string, double>> nets = guarded(source.path(), [&] {
    std::map<std::string, double> sums;
    const Snapshot snapshot(source);
    Connection& db = source.db();
    if (!is_migrated(db) || period.since >= period.until) return sums;
    const std::optional<std::int64_t> oldest = db.integer("SELECT hour FROM flow_rows ORDER BY 1 LIMIT 1");
    if (!oldest) return sums;
    const std::int64_t first = *oldest + (snapshot.head().last_of_format_1 > 0 ? 1 : 0);
    unsummed.until = std::min(period.until, first * model::hour);
    Query row = db.query(
        "SELECT currency, total(faucets - sinks) FROM flow_rows WHERE hour BETWEEN ? AND ? AND source = 0"
        " GROUP BY 1",
        std::max(first, hour_of(period.since)), hour_of(period.until - 1));
    while (row.next()) sums[std::string(row.bytes(0))] = row.real(1);
    return sums;
  });
  if (!nets) return nets;
  const Result<std::vector<Flow>> earlier = flow(unsummed);
  if (!earlier) return earlier.error();
  for (const Flow& each : *earlier) (*nets)[each.currency] += each.paid_out - each.sunk;
  return nets;
}

Result<std::vector<SourceFlow>> Reader::source_flows(const Period& period) {
  Source& source = *source_;
  return guarded(source.path(), [&] {
    std::vector<SourceFlow> flows;
    const Snapshot snapshot(source);
    if (!is_migrated(source.db()) || period.since >= period.until) return flows;
    Query row = source.db().query(
        "SELECT * FROM flow_rows WHERE hour BETWEEN ? AND ? AND source <> 0 ORDER BY hour, source, currency",
        hour_of(period.since), hour_of(period.until - 1));
    while (row.next()) {
      const std::string name = source.name(model::Kind::source, row.integer<model::Id>(1));
      flows.push_back({row.integer(0) * model::hour, name, std::string(row.bytes(2)), row.real(3),
                       row.real(4), row.integer(5), name != "first_seen" && name != "forgotten"});
    }
    return flows;
  });
}

Result<std::vector<Balance>> Reader::balances(const Period& period) {
  Source& source = *source_;
  return guarded(source.path(), [&] {
    std::vector<Balance> balances;
    const Snapshot snapshot(source);
    if (snapshot.head().last_event == 0 || period.since >= period.until) return balances;
    Connection& db = source.db();
    const std::int64_t first = hour_of(period.since);
    const std::int64_t last = hour_of(period.until - 1);
    const std::int64_t now = hour_of(snapshot.head().clock);
    const bool is_stored = is_migrated(db);
    if (is_stored) balances = stored_balances(db, first, std::min(last, now - 1));
    if (first <= now && now <= last) {
      model::Engine engine({.samples = false});
      restore_latest(db, snapshot.head(), engine, false);
      for (const model::BalanceRow& row : engine.balances()) balances.push_back({row});
    }
    for (Balance& balance : balances) balance.gap = is_stored ? gap_of(db, balance) : std::nullopt;
    return balances;
  });
}

}  // namespace ducat::store
