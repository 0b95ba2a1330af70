// Format 1 has order ids where `forget` cannot reach them: in checkpoints, in refunds' rows and in free
// pages.
#include "store/journal_rows.hpp"
#include "store/restore.hpp"
#include "store/shredding.hpp"

namespace ducat::store {
namespace {

/// Writing all rows anew also drops the copies that SQLite left between them.
constexpr const char* move_refund_ids = R"(
  INSERT INTO refund_ids SELECT event, order_id FROM event_rows WHERE type = 'refund' AND part = 0;
  CREATE TABLE moved AS SELECT * FROM event_rows;
  UPDATE moved SET order_id = '' WHERE order_id <> '';
  DELETE FROM event_rows;
  INSERT INTO event_rows SELECT * FROM moved;
  DROP TABLE moved)";

/// Pruning has left copies.
constexpr const char* rewrite_details = R"(
  CREATE TABLE moved AS SELECT * FROM trade_details;
  DELETE FROM trade_details;
  INSERT INTO trade_details SELECT * FROM moved;
  DROP TABLE moved)";

/// Takes each one, and frees it again.
constexpr const char* overwrite_free_pages = R"(
  CREATE TABLE filler AS WITH RECURSIVE page (number) AS (
    SELECT 0 UNION ALL SELECT number + 1 FROM page WHERE number < (SELECT * FROM pragma_freelist_count))
  SELECT zeroblob(8000) FROM page;
  DROP TABLE filler)";

void rewrite_checkpoints(Connection& db) {
  constexpr std::size_t records_per_part = 65536;
  for (const Checkpoint& old : read_checkpoints(db)) {
    // Without the changes, opening reads more of the journal once.
    const bool is_kept = old.complete && old.is_full() && is_intact(db, old);
    model::Engine engine({.journal = true});
    if (is_kept) restore_chain(db, {old}, engine, false);
    db.run("DELETE FROM checkpoint_parts WHERE checkpoint = ?", old.id);
    db.run("DELETE FROM checkpoints WHERE id = ?", old.id);
    if (!is_kept) continue;
    Checkpoint fresh{old.id, 0, old.event, old.clock, old.config_event, 0, 0, false, old.id};
    engine.begin_checkpoint(true);
    for (model::CheckpointPart part; engine.continue_checkpoint(part, records_per_part);)
      append_part(db, fresh, part);
  }
}

}  // namespace

void migrate_order_ids(Connection& db) {
  const Shredding shredding(db);
  db.execute(overwrite_free_pages);
  if (db.integer("SELECT 1 FROM event_rows WHERE type = 'refund'")) db.execute(move_refund_ids);
  if (db.integer("SELECT base_event FROM state") > 0) db.execute(rewrite_details);
  std::vector<EventNumber> forgets;
  for (Query row = db.query("SELECT event FROM event_rows WHERE type = 'forget'"); row.next();)
    forgets.push_back(row.integer(0));
  for (const EventNumber event : forgets) erase_order_ids(db, read_head(db), event);
  rewrite_checkpoints(db);
}

}  // namespace ducat::store
