#include "store/pruner.hpp"

#include "store/configs.hpp"
#include "store/journal_rows.hpp"
#include "store/shredding.hpp"

namespace ducat::store {
namespace {

constexpr std::int64_t check_slice_bytes = 8 << 20;
constexpr std::int64_t delete_slice_rows = 20'000;

/// More than fit in the three pages among which SQLite moves rows after a deletion.
constexpr std::int64_t movable_rows = 4096;

/// Deletes a slice of the rows whose `key` is at most `last`. Returns whether there were any.
bool delete_up_to(Connection& db, std::string_view table, std::string_view key, std::int64_t last,
                  bool has_ids = false) {
  const std::string rows = model::text("FROM ", table, " WHERE ", key, " <= ?");
  if (!db.integer("SELECT 1 " + rows, last)) return false;
  last = db.integer(model::text("SELECT ", key, ' ', rows, " ORDER BY 1 LIMIT 1 OFFSET ?"), last,
                    delete_slice_rows)
             .value_or(last);
  // The ids of rows that may move are masked meanwhile, so that no copy has them.
  std::vector<std::pair<std::int64_t, std::string>> kept;
  if (has_ids) {
    const std::string next =
        model::text("SELECT rowid, order_id FROM ", table, " WHERE rowid > ? ORDER BY 1 LIMIT ?");
    for (Query row = db.query(next, last, movable_rows); row.next();)
      kept.emplace_back(row.integer(0), row.bytes(1));
    db.run(model::text("UPDATE ", table, mask_order_id, "rowid <= ?"),
           kept.empty() ? last : kept.back().first);
  }
  db.run("DELETE " + rows, last);
  const std::string unmask = model::text("UPDATE ", table, " SET order_id = ? WHERE rowid = ?");
  for (const auto& [row, id] : kept) {
    if (!id.empty()) db.run(unmask, id, row);
  }
  return true;
}

}  // namespace

void Pruner::reset(const Head& head) {
  *this = {};
  has_rows_ = head.base_event > 0;
}

void Pruner::adopt_some(Connection& db, Head& head, CheckpointKeeper& keeper, const Checkpoint& base) {
  if (std::exchange(checking_id_, base.id) != base.id) checked_ = {};
  const std::optional<bool> is_whole = check_some(db, base, checked_, check_slice_bytes);
  if (!is_whole) return;
  if (!*is_whole) return keeper.discard(db, base.id);
  // A block that is already damaged stays so for `verify` to report, and must not stop pruning for good.
  damage_in([&] { uncount_rows(db, head, base.event); });
  prune_configs(db, base.config_event);
  head.base_checkpoint = base.id;
  head.base_event = base.event;
  has_rows_ = true;
}

void Pruner::delete_some(Connection& db, const Head& head) {
  const std::int64_t last_line = trade_id(head.base_event + 1) - 1;
  const model::Time first_kept =
      db.integer("SELECT clock FROM checkpoints WHERE id = ?", head.base_checkpoint)
          .value_or(model::long_ago);
  const Shredding shredding(db);
  has_rows_ = delete_up_to(db, "trade_rows", "id", last_line) ||
              delete_up_to(db, "trade_details", "id", last_line, true) ||
              delete_up_to(db, "trade_listings", "id", last_line) ||
              delete_up_to(db, "event_rows", "event", head.base_event) ||
              delete_up_to(db, "refund_ids", "event", head.base_event, true) ||
              delete_up_to(db, "erased_ids", "event", head.base_event) ||
              delete_up_to(db, "player_flow_rows", "day", model::floor_divide(first_kept, model::day) - 1) ||
              delete_up_to(db, "alert_rows", "at", first_kept - 1) ||
              delete_up_to(db, "journal_checksums", "block", block_of(head.base_event + 1) - 1);
}

}  // namespace ducat::store
