// Reader's calls that give the journal as its rows.
#include "format/value.hpp"
#include "store/journal_rows.hpp"
#include "store/read/source.hpp"
#include "store/reader.hpp"
#include "store/restore.hpp"
#include "store/schema.hpp"

namespace ducat::store {
namespace {

void read_costs(Connection& db, model::Batch& batch) {
  if (batch.details.empty() || batch.trades.empty() || !is_migrated(db)) return;
  const auto id_of = [](const model::TradeRow& trade) { return trade_id(trade.event) + trade.line; };
  Query row = db.query("SELECT id, costs FROM trade_listings WHERE id BETWEEN ? AND ? AND costs IS NOT NULL",
                       id_of(batch.trades.front()), id_of(batch.trades.back()));
  while (row.next()) {
    const model::TradeRow& trade = *std::ranges::lower_bound(batch.trades, row.integer(0), {}, id_of);
    format::Report report("costs");
    const std::optional<format::Value> costs = format::parse_json(row.bytes(1), report);
    if (!costs || trade.details < 0)
      fail(Code::bad_database, "the costs of event ", trade.event, " are damaged");
    for (const format::Value& cost : costs->children) {
      batch.details[static_cast<std::size_t>(trade.details)].costs.push_back(
          {cost.key, static_cast<Money>(cost.number)});
    }
  }
}

}  // namespace

Result<model::Engine> Reader::base_engine() {
  return guarded(source_->path(), [&] {
    const Snapshot snapshot(*source_);
    model::Engine engine({.samples = false});
    restore_base(source_->db(), snapshot.head(), engine);
    return engine;
  });
}

Result<void> Reader::batches(EventNumber after, const std::function<bool(model::Batch&)>& sink) {
  return guarded(source_->path(), [&] {
    const EventNumber last = Snapshot(*source_).head().last_event;
    for (model::Batch batch; after < last;) {
      {
        const Snapshot snapshot(*source_);
        if (snapshot.head().base_event > after)
          fail(Code::unavailable, "the owner pruned events while they were being read: try again");
        read_checked_block(source_->db(), snapshot.head(), after + 1, last, batch);
        read_costs(source_->db(), batch);
      }
      after = batch.last_event;
      if (!sink(batch)) return;
    }
  });
}

}  // namespace ducat::store
