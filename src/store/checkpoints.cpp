#include "store/checkpoints.hpp"

#include "store/checksum.hpp"

namespace ducat::store {
namespace {

/// It covers the part's place too, so a changed row of `checkpoints` is noticed as well.
std::int64_t part_checksum(const Checkpoint& checkpoint, std::int64_t index, bool last,
                           std::string_view bytes) {
  return Checksum::of(checkpoint.id, checkpoint.parent, checkpoint.event, checkpoint.clock,
                      checkpoint.config_event, index, last, bytes);
}

}  // namespace

std::vector<Checkpoint> read_checkpoints(Connection& db) {
  std::vector<Checkpoint> checkpoints;
  Query row = db.query("SELECT * FROM checkpoints ORDER BY id");
  while (row.next()) {
    checkpoints.push_back({row.integer(0), row.integer(1), row.integer(2), row.integer(3), row.integer(4),
                           row.integer(5), row.integer(6), row.integer(7) != 0});
  }
  return checkpoints;
}

void write_checkpoint(Connection& db, const Checkpoint& checkpoint) {
  db.run("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?, ?)", checkpoint.id,
         checkpoint.parent, checkpoint.event, checkpoint.clock, checkpoint.config_event, checkpoint.parts,
         checkpoint.bytes, checkpoint.complete);
}

void append_part(Connection& db, Checkpoint& checkpoint, const model::CheckpointPart& part) {
  db.run("INSERT OR REPLACE INTO checkpoint_parts VALUES (?, ?, ?, ?)", checkpoint.id, checkpoint.parts,
         part_checksum(checkpoint, checkpoint.parts, part.last, part.bytes), Blob{part.bytes});
  checkpoint.parts += 1;
  checkpoint.bytes += static_cast<std::int64_t>(part.bytes.size());
  checkpoint.complete = part.last;
  write_checkpoint(db, checkpoint);
}

std::optional<std::int64_t> check_part(Connection& db, const Checkpoint& checkpoint, std::int64_t index) {
  std::optional<std::int64_t> size;
  damage_in([&] {
    Query row = db.query("SELECT checksum, bytes FROM checkpoint_parts WHERE checkpoint = ? AND part = ?",
                         checkpoint.id, index);
    if (!row.next()) return;
    const std::string_view bytes = row.bytes(1);
    if (row.integer(0) == part_checksum(checkpoint, index, index + 1 == checkpoint.parts, bytes)) {
      size = static_cast<std::int64_t>(bytes.size());
    }
  });
  return size;
}

bool is_intact(Connection& db, const Checkpoint& checkpoint) {
  for (std::int64_t index = 0; index < checkpoint.parts; ++index) {
    if (!check_part(db, checkpoint, index)) return false;
  }
  return checkpoint.parts > 0;
}

void each_part(Connection& db, const Checkpoint& checkpoint,
               const std::function<void(std::string_view)>& visit) {
  Query row = db.query("SELECT bytes FROM checkpoint_parts WHERE checkpoint = ? AND part < ? ORDER BY part",
                       checkpoint.id, checkpoint.parts);
  while (row.next()) visit(row.bytes(0));
}

}  // namespace ducat::store
