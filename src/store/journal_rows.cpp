#include "store/journal_rows.hpp"

#include <algorithm>
#include <array>
#include <deque>

#include "format/value.hpp"
#include "model/spec/order_key.hpp"
#include "store/checksum.hpp"
#include "store/configs.hpp"
#include "store/schema.hpp"
#include "store/shredding.hpp"

namespace ducat::store {
namespace {

using model::Batch;
using model::EventRow;
using model::TradeDetails;
using model::TradeRow;

constexpr std::array<std::string_view, 6> action_names{"", "set", "add", "seen", "buy", "sell"};

int flags_of(const TradeDetails& details) {
  int flags = 0;
  model::each_term([&](const auto& term) {
    if (details.terms.*term.field != model::OrderTerms{}.*term.field) flags |= term.flag;
  });
  return flags;
}

/// Of a total, a flag keeps only that it was given.
void set_flags(model::OrderTerms& terms, int flags) {
  model::each_term([&]<class Type>(const model::Term<Type>& term) {
    if ((flags & term.flag) == 0) return;
    if constexpr (std::same_as<Type, bool>) terms.*term.field = true;
    if constexpr (std::same_as<Type, std::optional<Money>>) terms.*term.field = 0;
  });
}

std::int64_t row_id(const TradeRow& row) { return trade_id(row.event) + row.line; }
std::string_view action_name(const EventRow& row) {
  if (row.type == model::EventType::flow) return row.currency_name;
  return action_names.at(static_cast<std::size_t>(row.action));
}
bool is_listed(const TradeDetails& more) { return more.vendor != 0 || more.base_price; }

std::string costs_text(const std::vector<Amount>& costs) {
  std::string json;
  for (const Amount& cost : costs)
    json += model::text(json.empty() ? '{' : ',', format::write_json_string(cost.name), ':', cost.amount);
  return json + '}';
}

/// A distance takes fewer bytes than an event's number.
template <class Row>
EventNumber distance_back(const Row& row) {
  return row.previous == 0 ? 0 : row.event - row.previous;
}
EventNumber event_back(EventNumber event, EventNumber distance) {
  return distance <= 0 || distance >= event ? 0 : event - distance;
}

std::int64_t row_checksum(const Batch& batch, const TradeRow& row) {
  const std::int64_t plain =
      Checksum::of(row_id(row), row.at, row.player, distance_back(row), row.item, row.market,
                   model::index_of(row.side), row.quantity, row.total, row.mark);
  if (row.details < 0) return plain;
  const TradeDetails& more = batch.details_of(row);
  const std::int64_t listed = is_listed(more) ? Checksum::of(plain, more.vendor, more.listing, more.currency,
                                                             more.base_price.value_or(0))
                                              : plain;
  return Checksum::of(listed, more.terms.modifier, more.quality, flags_of(more), more.terms.limit.has_value(),
                      more.terms.limit.value_or(0), batch.id_of(more), more.contents);
}

std::int64_t row_checksum(const EventRow& row) {
  std::int64_t plain = Checksum::of(row.event, row.part, model::name_of(row.type), action_name(row), row.at,
                                    row.player, distance_back(row), row.market, row.item, row.family,
                                    row.subject, row.value, row.amount, row.order_id);
  if (row.vendor != 0) plain = Checksum::of(plain, row.vendor, row.listing, row.currency);
  return row.reason ? Checksum::of(plain, row.reason->who, row.reason->why) : plain;
}

struct BlockSum {
  std::int64_t block = 0;
  std::int64_t checksum = 0;
};

/// Of a batch that should hold each event from `first` to `last`, and no other.
std::vector<BlockSum> sum_blocks(const Batch& batch, EventNumber first, EventNumber last, Code if_not) {
  std::vector<BlockSum> sums;
  const TradeRow* trade = batch.trades.data();
  const TradeRow* const trades_end = trade + batch.trades.size();
  const EventRow* other = batch.events.data();
  const EventRow* const others_end = other + batch.events.size();
  for (EventNumber event = first; event <= last; ++event) {
    if (event == first || event % block_events == 0) sums.push_back({block_of(event), 0});
    const bool is_trade = trade != trades_end && trade->event == event;
    if (!is_trade && (other == others_end || other->event != event))
      fail(if_not, "event ", event, " is missing");
    std::int64_t sum = 0;
    for (; trade != trades_end && trade->event == event; ++trade) sum += row_checksum(batch, *trade);
    for (; other != others_end && other->event == event; ++other) sum += row_checksum(*other);
    sums.back().checksum += sum;
  }
  if (trade != trades_end || other != others_end) {
    fail(if_not, "event ", trade != trades_end ? trade->event : other->event, " is out of place");
  }
  return sums;
}

void write_trades(Connection& db, const Batch& batch) {
  std::vector<const TradeRow*> detailed;
  std::vector<const TradeRow*> listed;
  db.insert({"INSERT OR FAIL INTO trade_rows", 10}, batch.trades, [&](Query& query, const TradeRow& row) {
    query.bind(row_id(row), row.at, row.player, distance_back(row), row.item, row.market,
               model::index_of(row.side), row.quantity, row.total, row.mark);
    if (row.details < 0) return;
    const TradeDetails& more = batch.details_of(row);
    if (is_listed(more)) listed.push_back(&row);
    if (!is_listed(more) || more.id_size != 0 || more.quality != 1 || more.terms != model::OrderTerms{})
      detailed.push_back(&row);
  });
  std::deque<std::string> costs;  // bound text must last until its statement runs
  db.insert({"INSERT OR FAIL INTO trade_listings", 6}, listed, [&](Query& query, const TradeRow* row) {
    const TradeDetails& more = batch.details_of(*row);
    query.bind(row_id(*row), more.vendor, more.listing, more.currency, more.base_price,
               more.costs.empty()
                   ? std::nullopt
                   : std::optional<std::string_view>(costs.emplace_back(costs_text(more.costs))));
  });
  db.insert({"INSERT OR FAIL INTO trade_details", 7}, detailed, [&](Query& query, const TradeRow* row) {
    const TradeDetails& more = batch.details_of(*row);
    query.bind(row_id(*row), more.terms.modifier, more.quality, flags_of(more), more.terms.limit,
               batch.id_of(more), more.contents);
  });
}

void bind_event(Query& query, const EventRow& row) {
  using Text = std::optional<std::string_view>;
  query.bind(row.event, row.part, model::name_of(row.type), action_name(row), row.at, row.player,
             distance_back(row), row.market, row.item, row.family, row.subject, row.value, row.amount,
             std::string_view(), row.reason ? Text(row.reason->who) : Text(),
             row.reason ? Text(row.reason->why) : Text(), row.vendor, row.listing, row.currency);
}

void read_trades(Connection& db, EventNumber first, EventNumber last, Batch& batch) {
  const std::int64_t from = trade_id(first);
  const std::int64_t until = trade_id(last + 1);
  Query row = db.query("SELECT * FROM trade_rows WHERE id >= ? AND id < ?", from, until);
  Query more = db.query("SELECT * FROM trade_details WHERE id >= ? AND id < ?", from, until);
  bool has_more = more.next();
  while (row.next()) {
    const std::int64_t id = row.integer(0);
    TradeRow& trade = batch.trades.emplace_back();
    trade.event = event_of_trade(id);
    trade.line = static_cast<std::uint16_t>(id - trade_id(trade.event));
    trade.at = row.integer(1);
    trade.player = row.integer<model::Id>(2);
    trade.previous = event_back(trade.event, row.integer(3));
    trade.item = row.integer<model::Id>(4);
    trade.market = row.integer<model::Id>(5);
    trade.side = row.integer(6) == 0 ? Side::buy : Side::sell;
    trade.quantity = row.integer<std::int32_t>(7);
    trade.total = row.integer(8);
    trade.mark = row.real(9);
    trade.details = -1;
    if (!has_more || more.integer(0) != id) continue;
    trade.details = static_cast<std::int32_t>(batch.details.size());
    model::OrderTerms terms{.modifier = more.real(1)};
    if (!more.is_null(4)) terms.limit = more.integer(4);
    set_flags(terms, more.integer<int>(3));
    batch.set_id(batch.details.emplace_back(TradeDetails{terms, more.real(2), 0, 0, more.integer(6)}),
                 more.bytes(5));
    has_more = more.next();
  }
}

void read_listings(Connection& db, EventNumber first, EventNumber last, Batch& batch) {
  auto trade = batch.trades.begin();
  Query row =
      db.query("SELECT * FROM trade_listings WHERE id >= ? AND id < ?", trade_id(first), trade_id(last + 1));
  while (row.next()) {
    trade = std::find_if(trade, batch.trades.end(),
                         [id = row.integer(0)](const TradeRow& each) { return row_id(each) == id; });
    if (trade == batch.trades.end()) return;
    if (trade->details < 0) {
      trade->details = static_cast<std::int32_t>(batch.details.size());
      batch.details.emplace_back();
    }
    TradeDetails& more = batch.details[static_cast<std::size_t>(trade->details)];
    more.vendor = row.integer<model::Id>(1);
    more.listing = row.integer<model::Id>(2);
    more.currency = row.integer<model::Id>(3);
    if (!row.is_null(4)) more.base_price = row.real(4);
  }
}

EventRow event_row(const Query& row, bool has_vendors) {
  EventRow event;
  event.event = row.integer(0);
  event.part = row.integer<std::uint32_t>(1);
  const std::optional<model::EventType> type = model::event_type_named(row.bytes(2));
  const auto action =
      std::find(action_names.begin(), action_names.end(), type == model::EventType::flow ? "" : row.bytes(3));
  if (type == model::EventType::flow) event.currency_name = row.bytes(3);
  if (!type || action == action_names.end())
    fail(Code::bad_database, "event ", event.event, " is of no known type");
  event.type = *type;
  event.action = static_cast<model::Action>(action - action_names.begin());
  event.at = row.integer(4);
  event.player = row.integer<model::Id>(5);
  event.previous = event_back(event.event, row.integer(6));
  event.market = row.integer<model::Id>(7);
  event.item = row.integer<model::Id>(8);
  event.family = row.integer<model::Id>(9);
  event.subject = row.integer<model::Id>(10);
  event.value = row.real(11);
  event.amount = row.integer(12);
  event.order_id = row.bytes(13);
  if (!row.is_null(14)) {
    event.reason = std::make_shared<Reason>(Reason{std::string(row.bytes(14)), std::string(row.bytes(15))});
  }
  if (!has_vendors) return event;
  event.vendor = row.integer<model::Id>(16);
  event.listing = row.integer<model::Id>(17);
  event.currency = row.integer<model::Id>(18);
  return event;
}

void replace_id(Batch& batch, EventNumber event, std::string_view id) {
  const auto is_earlier = [event](const auto& row) { return row.event < event; };
  auto trade = std::partition_point(batch.trades.begin(), batch.trades.end(), is_earlier);
  for (; trade != batch.trades.end() && trade->event == event; ++trade) {
    if (trade->details >= 0) batch.set_id(batch.details[static_cast<std::size_t>(trade->details)], id);
  }
  auto other = std::partition_point(batch.events.begin(), batch.events.end(), is_earlier);
  for (; other != batch.events.end() && other->event == event; ++other) other->order_id = id;
}

/// Reads what pruning has left of the block that holds `last`, up to there, and returns its checksum.
std::int64_t read_block_to(Connection& db, const Head& head, EventNumber last, Batch& batch) {
  const EventNumber first = std::max(block_of(last) * block_events, head.base_event + 1);
  batch.clear();
  read_rows(db, first, last, batch);
  const std::vector<BlockSum> sums = sum_blocks(batch, first, last, Code::bad_database);
  return sums.empty() ? 0 : sums.front().checksum;
}

/// Returns the event before it in its player's chain, or 0. `batch` is scratch space.
EventNumber erase_order_id(Connection& db, EventNumber event, Batch& batch) {
  batch.clear();
  read_rows(db, event, event, batch);
  if (batch.rows() == 0) return 0;
  const bool is_trade = !batch.trades.empty();
  const std::string id = !is_trade ? batch.events.front().order_id
                                   : std::string(batch.id_of(batch.details_of(batch.trades.front())));
  if (!id.empty()) {
    const std::string stand_in = model::stand_in_for(model::order_key(id));
    const auto checksum = [&] { return sum_blocks(batch, event, event, Code::internal).front().checksum; };
    const std::int64_t before = checksum();
    replace_id(batch, event, stand_in);
    db.run("UPDATE journal_checksums SET checksum = checksum + ? WHERE block = ?", checksum() - before,
           block_of(event));
    db.run("INSERT OR REPLACE INTO erased_ids VALUES (?, ?)", event, stand_in);
    db.run(is_trade ? model::text("UPDATE trade_details", mask_order_id,
                                  "id >= ?1 * 2048 AND id < (?1 + 1) * 2048")
                    : model::text("UPDATE refund_ids", mask_order_id, "event = ?"),
           event);
  }
  return is_trade ? batch.trades.front().previous : batch.events.front().previous;
}

}  // namespace

void write_rows(Connection& db, const Head& head, const Batch& batch) {
  const std::vector<BlockSum> sums = sum_blocks(batch, head.last_event + 1, batch.last_event, Code::internal);
  write_trades(db, batch);
  db.insert({"INSERT OR FAIL INTO event_rows", 19}, batch.events, bind_event);
  for (const EventRow& row : batch.events) {
    if (row.part == 0 && !row.order_id.empty())
      db.run("INSERT INTO refund_ids VALUES (?, ?)", row.event, row.order_id);
  }
  db.insert({"INSERT INTO journal_checksums", 2,
             "ON CONFLICT DO UPDATE SET checksum = checksum + excluded.checksum"},
            sums, [](Query& query, const BlockSum& sum) { query.bind(sum.block, sum.checksum); });
  db.insert({"INSERT OR REPLACE INTO quota_period_rows", 8}, batch.quota_periods,
            [](Query& query, const model::QuotaPeriodRow& row) {
              query.bind(row.ends, row.rule, row.market, row.item, row.family, row.starts, row.sold,
                         row.quota);
            });
}

void read_rows(Connection& db, EventNumber first, EventNumber last, Batch& batch) {
  read_trades(db, first, last, batch);
  Query row = db.query("SELECT * FROM event_rows WHERE event BETWEEN ? AND ?", first, last);
  const bool migrated = is_migrated(db);
  while (row.next()) batch.events.push_back(event_row(row, migrated));
  if (!migrated) return;
  read_listings(db, first, last, batch);
  for (const char* sql : {"SELECT * FROM refund_ids WHERE event BETWEEN ? AND ?",
                          "SELECT * FROM erased_ids WHERE event BETWEEN ? AND ?"}) {
    for (Query id = db.query(sql, first, last); id.next();) replace_id(batch, id.integer(0), id.bytes(1));
  }
}

void erase_order_ids(Connection& db, const Head& head, EventNumber latest) {
  // Pruned rows may still wait to be deleted, and no chain leads to them.
  db.run(model::text("UPDATE trade_details", mask_order_id, "id < ?"), trade_id(head.base_event + 1));
  db.run(model::text("UPDATE refund_ids", mask_order_id, "event <= ?"), head.base_event);
  Batch batch;
  for (EventNumber event = latest; event > head.base_event;) event = erase_order_id(db, event, batch);
  // A trade between players is in its buyer's chain alone.
  for (Query sale = db.query("SELECT event FROM event_rows WHERE type = 'player_trade' AND subject <> 0"
                             " AND subject = (SELECT player FROM event_rows WHERE event = ?) AND event > ?",
                             latest, head.base_event);
       sale.next();) {
    erase_order_id(db, sale.integer(0), batch);
  }
}

void read_checked_block(Connection& db, const Head& head, EventNumber first, EventNumber last, Batch& batch) {
  const EventNumber end = std::min(block_end(first), head.last_event);
  const std::int64_t checksum = read_block_to(db, head, end, batch);
  if (db.integer("SELECT checksum FROM journal_checksums WHERE block = ?", block_of(first)) != checksum) {
    fail(Code::bad_database, "one of events ", std::max(block_of(first) * block_events, head.base_event + 1),
         " to ", end, " was changed after it was stored");
  }
  batch.last_event = std::min(end, last);
  const auto outside = [&](const auto& row) { return row.event < first || row.event > batch.last_event; };
  std::erase_if(batch.trades, outside);
  std::erase_if(batch.events, outside);
  for (const EventRow& row : batch.events) {
    if (row.type == model::EventType::config) batch.configs.push_back(read_config_row(db, row.event));
  }
}

void uncount_rows(Connection& db, const Head& head, EventNumber last) {
  Batch batch;
  db.run("UPDATE journal_checksums SET checksum = checksum - ? WHERE block = ?",
         read_block_to(db, head, last, batch), block_of(last));
}

}  // namespace ducat::store
