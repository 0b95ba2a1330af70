#include "store/read/timeline.hpp"

#include <algorithm>

#include "store/journal_rows.hpp"

namespace ducat::store {
namespace {

EventNumber first_event_from(Connection& db, const Head& head, model::Time time) {
  EventNumber low = head.base_event + 1;
  EventNumber high = head.last_event + 1;
  if (time < model::limits::earliest) return low;
  if (time > head.clock) return high;
  while (low < high) {
    const EventNumber middle = low + (high - low) / 2;
    if (time_of_event(db, middle) < time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

EventNumber previous_of(const model::Batch& rows, model::PlayerId player) {
  if (!rows.trades.empty()) return rows.trades.front().previous;
  const auto found = std::find_if(rows.events.begin(), rows.events.end(),
                                  [player](const model::EventRow& row) { return row.player == player; });
  return found == rows.events.end() ? 0 : found->previous;
}

}  // namespace

model::Time time_of_event(Connection& db, EventNumber event) {
  std::optional<model::Time> at = db.integer("SELECT at FROM trade_rows WHERE id = ?", trade_id(event));
  if (!at) at = db.integer("SELECT at FROM event_rows WHERE event = ?", event);
  if (!at) fail(Code::bad_database, "event ", event, " is missing");
  return *at;
}

Stretch events_within(Connection& db, const Head& head, const Period& period) {
  return {first_event_from(db, head, period.since), first_event_from(db, head, period.until) - 1};
}

void walk_player(Source& source, model::PlayerId player, EventNumber latest, EventNumber earliest,
                 const std::function<void(EventNumber, const model::Batch&)>& visit) {
  model::Batch rows;
  for (EventNumber event = latest; event >= earliest;) {
    const Snapshot snapshot(source);
    earliest = std::max(earliest, snapshot.head().base_event + 1);
    for (EventNumber steps = 0; steps < events_per_snapshot && event >= earliest; ++steps) {
      rows.clear();
      read_rows(source.db(), event, event, rows);
      visit(event, rows);
      event = previous_of(rows, player);
    }
  }
}

std::vector<EventNumber> sales_to_players(Source& source, model::PlayerId seller) {
  const Snapshot snapshot(source);
  std::vector<EventNumber> sales;
  // `item > 0` leads SQLite to the index of the rows that have an item.
  Query row = source.db().query(
      "SELECT event FROM event_rows WHERE item <> 0 AND item > 0 AND type = 'player_trade' AND subject = ?"
      " AND player <> subject",
      seller);
  while (row.next()) {
    if (row.integer(0) > snapshot.head().base_event) sales.push_back(row.integer(0));
  }
  return sales;
}

}  // namespace ducat::store
