// Reader's calls that add things up.
#include <cmath>
#include <map>
#include <tuple>

#include "store/journal_rows.hpp"
#include "store/read/candle_scan.hpp"
#include "store/read/describe.hpp"
#include "store/read/timeline.hpp"
#include "store/reader.hpp"
#include "store/schema.hpp"

namespace ducat::store {
namespace {

/// Each player's trade in each currency.
using Accounts = std::map<std::pair<model::PlayerId, std::string>, PlayerTotals>;

void add_to_accounts(Source& source, const model::Batch& rows, model::MarketId market, Accounts& accounts) {
  const auto account_of = [&](const auto& row, model::Id currency) -> PlayerTotals& {
    return accounts[{row.player, source.currency(row.item, currency, row.event)}];
  };
  for (const model::TradeRow& row : rows.trades) {
    if (market != 0 && row.market != market) continue;
    PlayerTotals& account = account_of(row, rows.details_of(row).currency);
    (row.side == Side::buy ? account.spent : account.earned) += static_cast<double>(row.total);
    if (row.line == 0) ++(row.side == Side::buy ? account.buys : account.sells);
  }
  for (const model::EventRow& row : rows.events) {
    if (!model::is_reversal(row.type) || (market != 0 && row.market != market)) continue;
    PlayerTotals& account = account_of(row, row.currency);
    (row.action == model::Action::sell ? account.earned : account.spent) -= static_cast<double>(row.amount);
  }
}

PlayerTotals named_account(Source& source, const Accounts::value_type& entry) {
  PlayerTotals totals = entry.second;
  totals.player = source.name(model::Kind::player, entry.first.first);
  totals.currency = entry.first.second;
  return totals;
}

std::vector<PlayerFlows> flows_of_player(Connection& db, model::PlayerId player) {
  std::vector<PlayerFlows> flows;
  if (!is_migrated(db)) return flows;
  // One seek for each day, however many players there are.
  Query row = db.query(
      "WITH RECURSIVE days(day) AS (SELECT min(day) FROM player_flow_rows UNION ALL"
      " SELECT (SELECT min(day) FROM player_flow_rows WHERE day > days.day) FROM days WHERE day IS NOT NULL)"
      " SELECT currency, total(faucets), total(sinks) FROM days CROSS JOIN player_flow_rows USING (day)"
      " WHERE player = ? GROUP BY currency ORDER BY currency",
      player);
  while (row.next()) flows.push_back({std::string(row.bytes(0)), row.real(1), row.real(2)});
  return flows;
}

/// The `count` entries with the highest score, ties in the map's order, each turned into a row.
template <class Map, class Score, class Name>
auto best_of(const Map& entries, std::size_t count, const Score& score, const Name& name) {
  std::vector<std::pair<double, const typename Map::value_type*>> ranked;
  ranked.reserve(entries.size());
  for (const auto& entry : entries) ranked.emplace_back(score(entry.second), &entry);
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  ranked.resize(std::min(count, ranked.size()));
  std::vector<decltype(name(*entries.begin()))> rows;
  rows.reserve(ranked.size());
  for (const auto& entry : ranked) rows.push_back(name(*entry.second));
  return rows;
}

template <class Visit>
void each_market_candle(Source& source, const Period& period, const std::string& market, const Visit& visit) {
  const auto market_id = source.wanted_id(model::Kind::market, market);
  if (!market_id) return;
  each_candle(source, {period, 0, *market_id}, [&](const CandleRow& row) {
    visit(row.key, row.tally);
    return true;
  });
}

/// At least 1, whichever way the price went.
double movement_of(const CandleRow& row) {
  const double low = std::min(row.tally.open, row.tally.close);
  const double high = std::max(row.tally.open, row.tally.close);
  return high == low ? 1 : low > 0 ? high / low : model::infinity;
}

}  // namespace

Result<PlayerHistory> Reader::player_history(model::PlayerId player, EventNumber last_event,
                                             std::size_t latest) {
  Source& source = *source_;
  return guarded(source.path(), [&] {
    PlayerHistory history;
    Accounts accounts;
    std::vector<EventNumber> numbers = sales_to_players(source, player);
    const std::size_t sales = numbers.size();
    walk_player(source, player, last_event, 1, [&](EventNumber number, const model::Batch& rows) {
      add_to_accounts(source, rows, 0, accounts);
      if (numbers.size() - sales < latest) numbers.push_back(number);
    });
    std::ranges::sort(numbers, std::greater<>());
    numbers.resize(std::min(latest, numbers.size()));
    const Snapshot snapshot(source);
    std::erase_if(numbers, [&](EventNumber number) { return number <= snapshot.head().base_event; });
    history.latest = describe_events(source, numbers);
    history.flows = flows_of_player(source.db(), player);
    for (const auto& entry : accounts) history.totals.push_back(named_account(source, entry));
    return history;
  });
}

Result<std::vector<PlayerTotals>> Reader::top_players(const Ranking& ranking) {
  Source& source = *source_;
  return guarded(source.path(), [&] {
    const auto market = source.wanted_id(model::Kind::market, ranking.market);
    Stretch range;
    if (market) {
      const Snapshot snapshot(source);
      range = events_within(source.db(), snapshot.head(), ranking.period);
    }
    Accounts accounts;
    for (model::Batch rows; range.first <= range.last; range.first += events_per_snapshot) {
      const Snapshot snapshot(source);
      rows.clear();
      read_rows(source.db(), range.first, std::min(range.last, range.first + events_per_snapshot - 1), rows);
      add_to_accounts(source, rows, *market, accounts);
    }
    return best_of(
        accounts, ranking.count, [](const PlayerTotals& totals) { return totals.net(); },
        [&](const auto& entry) { return named_account(source, entry); });
  });
}

Result<std::vector<Flow>> Reader::flow(const Period& period, const std::string& market) {
  Source& source = *source_;
  return guarded(source.path(), [&] {
    std::map<std::tuple<model::Time, std::string, std::string>, Flow> days;
    each_market_candle(source, period, market, [&](const CandleKey& key, const Tally& tally) {
      const ItemTerms& terms = source.terms(key.item, tally.first_event);
      const model::Time day = model::floor_divide(key.hour, 24) * model::day;
      const std::string currency = source.currency(key.item, key.currency, tally.first_event);
      Flow& flow =
          days.try_emplace({day, terms.family, currency}, Flow{day, terms.family, currency}).first->second;
      (key.side == Side::buy ? flow.sunk : flow.paid_out) += tally.gold - tally.refunded_gold;
      const std::optional<double> base = terms.first_price.at(model::index_of(key.side));
      if (!base || key.currency != 0) return;
      flow.traded += tally.gold;
      flow.traded_at_base += static_cast<double>(tally.units) * *base;
    });
    std::vector<Flow> rows;
    rows.reserve(days.size());
    for (auto& entry : days) rows.push_back(std::move(entry.second));
    return rows;
  });
}

Result<std::vector<Candle>> Reader::top_movers(const Ranking& ranking) {
  Source& source = *source_;
  return guarded(source.path(), [&] {
    std::map<CandleKey, CandleRow> whole;
    each_market_candle(source, ranking.period, ranking.market, [&](const CandleKey& key, const Tally& tally) {
      whole.try_emplace({0, key.item, key.market, key.currency, key.side}, CandleRow{key})
          .first->second.tally.add(tally);
    });
    std::erase_if(whole, [](const auto& entry) { return entry.second.tally.trades == 0; });
    return best_of(whole, ranking.count, movement_of,
                   [&](const auto& entry) { return named_candle(source, entry.second); });
  });
}

Result<std::vector<Volume>> Reader::top_volume(const Ranking& ranking) {
  Source& source = *source_;
  return guarded(source.path(), [&] {
    std::map<std::pair<model::ItemId, std::string>, Volume> items;
    each_market_candle(source, ranking.period, ranking.market, [&](const CandleKey& key, const Tally& tally) {
      Volume& volume = items[{key.item, source.currency(key.item, key.currency, tally.first_event)}];
      (key.side == Side::buy ? volume.bought : volume.sold) += tally.units - tally.refunded_units;
      (key.side == Side::buy ? volume.sunk : volume.paid_out) += tally.gold - tally.refunded_gold;
    });
    const auto named = [&](const auto& entry) {
      Volume volume = entry.second;
      volume.item = source.name(model::Kind::item, entry.first.first);
      volume.currency = entry.first.second;
      return volume;
    };
    return best_of(
        items, ranking.count, [](const Volume& volume) { return volume.sunk + volume.paid_out; }, named);
  });
}

}  // namespace ducat::store
