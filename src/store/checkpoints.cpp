#include "store/checkpoints.hpp"

#include <limits>

#include "store/checksum.hpp"
#include "store/schema.hpp"

namespace ducat::store {
namespace {

/// It covers the part's place too, so a changed row of `checkpoints` is noticed as well.
std::int64_t part_checksum(const Checkpoint& checkpoint, std::int64_t index, bool last,
                           std::string_view bytes) {
  return Checksum::of(checkpoint.id, checkpoint.parent, checkpoint.event, checkpoint.clock,
                      checkpoint.config_event, index, last, bytes) ^
         (checkpoint.log == 0 ? 0 : Checksum::of(checkpoint.log, checkpoint.log_first, checkpoint.log_end));
}

Query log_after(Connection& db, const Checkpoint& checkpoint, std::int64_t position) {
  return db.query(
      "SELECT starts, ends, checksum, bytes FROM order_log WHERE log = ? AND ends > ? AND ends <= ? ORDER BY "
      "ends",
      checkpoint.log, position, checkpoint.log_end);
}

/// Each returns whether the next piece is whole, and takes its size from `budget`.
bool check_next_part(Connection& db, const Checkpoint& checkpoint, std::int64_t& index,
                     std::int64_t& budget) {
  Query row = db.query("SELECT checksum, bytes FROM checkpoint_parts WHERE checkpoint = ? AND part = ?",
                       checkpoint.id, index);
  if (!row.next()) return false;
  budget -= std::ssize(row.bytes(1));
  ++index;
  return row.integer(0) == part_checksum(checkpoint, index - 1, index == checkpoint.parts, row.bytes(1));
}

bool check_next_slice(Connection& db, const Checkpoint& checkpoint, std::int64_t& position,
                      std::int64_t& budget) {
  Query row = log_after(db, checkpoint, position);
  if (!row.next() || row.integer(0) > position) return false;
  budget -= std::ssize(row.bytes(3));
  position = row.integer(1);
  return row.integer(2) == Checksum::of(checkpoint.log, row.integer(0), position, row.bytes(3));
}

}  // namespace

std::vector<Checkpoint> read_checkpoints(Connection& db) {
  std::vector<Checkpoint> checkpoints;
  Query row =
      db.query(model::text("SELECT *", is_migrated(db) ? "" : ", 0, 0, 0", " FROM checkpoints ORDER BY id"));
  while (row.next()) {
    checkpoints.push_back({row.integer(0), row.integer(1), row.integer(2), row.integer(3), row.integer(4),
                           row.integer(5), row.integer(6), row.integer(7) != 0, row.integer(8),
                           row.integer(9), row.integer(10)});
  }
  return checkpoints;
}

void write_checkpoint(Connection& db, const Checkpoint& checkpoint) {
  db.run("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", checkpoint.id,
         checkpoint.parent, checkpoint.event, checkpoint.clock, checkpoint.config_event, checkpoint.parts,
         checkpoint.bytes, checkpoint.complete, checkpoint.log, checkpoint.log_first, checkpoint.log_end);
}

void append_part(Connection& db, Checkpoint& checkpoint, const model::CheckpointPart& part) {
  checkpoint.log_first = static_cast<std::int64_t>(part.log_first);
  checkpoint.log_end = static_cast<std::int64_t>(part.log_end);
  db.run("INSERT OR REPLACE INTO checkpoint_parts VALUES (?, ?, ?, ?)", checkpoint.id, checkpoint.parts,
         part_checksum(checkpoint, checkpoint.parts, part.last, part.bytes), Blob{part.bytes});
  if (const model::LogSlice& slice = part.log; slice.to > slice.from) {
    const auto from = static_cast<std::int64_t>(slice.from);
    const auto to = static_cast<std::int64_t>(slice.to);
    db.run("INSERT INTO order_log VALUES (?, ?, ?, ?, ?)", checkpoint.log, from, to,
           Checksum::of(checkpoint.log, from, to, std::string_view(slice.bytes)), Blob{slice.bytes});
  }
  checkpoint.parts += 1;
  checkpoint.bytes += static_cast<std::int64_t>(part.bytes.size());
  checkpoint.complete = part.last;
  write_checkpoint(db, checkpoint);
}

std::optional<bool> check_some(Connection& db, const Checkpoint& checkpoint, CheckProgress& progress,
                               std::int64_t budget) {
  progress.log = std::max(progress.log, checkpoint.log_first);
  const auto is_done = [&] {
    return progress.parts >= checkpoint.parts && progress.log >= checkpoint.log_end;
  };
  bool is_whole = checkpoint.parts > 0;
  while (is_whole && !is_done()) {
    if (budget <= 0) return std::nullopt;
    is_whole = false;
    damage_in([&] {
      is_whole = progress.parts < checkpoint.parts ? check_next_part(db, checkpoint, progress.parts, budget)
                                                   : check_next_slice(db, checkpoint, progress.log, budget);
    });
  }
  return is_whole;
}

bool is_intact(Connection& db, const Checkpoint& checkpoint, bool with_log) {
  CheckProgress progress{.log = with_log ? 0 : checkpoint.log_end};
  return check_some(db, checkpoint, progress, std::numeric_limits<std::int64_t>::max()).value_or(false);
}

void each_log_slice(Connection& db, const Checkpoint& checkpoint, const SliceVisitor& visit) {
  const auto end = static_cast<model::LogPosition>(checkpoint.log_end);
  if (checkpoint.log_first == checkpoint.log_end) return visit(end, end, {});
  for (Query row = log_after(db, checkpoint, checkpoint.log_first); row.next();)
    visit(row.integer<model::LogPosition>(0), row.integer<model::LogPosition>(1), row.bytes(3));
}

void each_part(Connection& db, const Checkpoint& checkpoint,
               const std::function<void(std::string_view)>& visit) {
  Query row = db.query("SELECT bytes FROM checkpoint_parts WHERE checkpoint = ? AND part < ? ORDER BY part",
                       checkpoint.id, checkpoint.parts);
  while (row.next()) visit(row.bytes(0));
}

}  // namespace ducat::store
