#include "store/pruner.hpp"

#include "store/journal_rows.hpp"

namespace ducat::store {
namespace {

constexpr std::int64_t check_slice_bytes = 8 << 20;
constexpr std::int64_t delete_slice_rows = 20'000;

/// Deletes a slice of the rows whose `key` is at most `last`. Returns whether there were any.
bool delete_up_to(Connection& db, std::string_view table, std::string_view key, std::int64_t last) {
  const std::string rows = model::text("FROM ", table, " WHERE ", key, " <= ?");
  const auto slice_end = db.integer(model::text("SELECT ", key, ' ', rows, " ORDER BY 1 LIMIT 1 OFFSET ?"),
                                    last, delete_slice_rows);
  return db.run("DELETE " + rows, slice_end.value_or(last)) > 0;
}

}  // namespace

void Pruner::reset(const Head& head) {
  *this = {};
  has_rows_ = head.base_event > 0;
}

void Pruner::adopt_some(Connection& db, Head& head, CheckpointKeeper& keeper, const Checkpoint& base) {
  if (std::exchange(checking_id_, base.id) != base.id) checked_parts_ = 0;
  for (std::int64_t bytes = 0; checked_parts_ < base.parts; ++checked_parts_) {
    if (bytes >= check_slice_bytes) return;
    const std::optional<std::int64_t> size = check_part(db, base, checked_parts_);
    if (!size) return keeper.discard(db, base.id);
    bytes += *size;
  }
  // A block that is already damaged stays so for `verify` to report, and must not stop pruning for good.
  damage_in([&] { uncount_rows(db, head, base.event); });
  db.run("DELETE FROM configs WHERE event < ?", base.config_event);
  head.base_checkpoint = base.id;
  head.base_event = base.event;
  has_rows_ = true;
}

void Pruner::delete_some(Connection& db, const Head& head) {
  const std::int64_t last_line = trade_id(head.base_event + 1) - 1;
  has_rows_ = delete_up_to(db, "trade_rows", "id", last_line) ||
              delete_up_to(db, "trade_details", "id", last_line) ||
              delete_up_to(db, "event_rows", "event", head.base_event) ||
              delete_up_to(db, "journal_checksums", "block", block_of(head.base_event + 1) - 1);
}

}  // namespace ducat::store
