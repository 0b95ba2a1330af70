#include "store/checkpoint_keeper.hpp"

#include <algorithm>
#include <limits>

namespace ducat::store {
namespace {

constexpr std::int64_t rows_between_checkpoints = 50'000;
constexpr model::Span time_between_checkpoints = model::minute;
/// A full checkpoint is due once it is no more than this many times the changes. Reopening reads both, but a
/// higher ratio would mean writing everything more often.
constexpr std::int64_t full_to_changes_ratio = 4;
/// Changes below this size are quick to read, however small the full checkpoint is.
constexpr std::int64_t changes_floor_bytes = 1 << 20;
/// What reading a checkpoint costs apart from its bytes, which bounds the length of a chain of tiny ones.
constexpr std::int64_t checkpoint_overhead_bytes = 8 << 10;
constexpr std::int64_t drop_slice_bytes = 8 << 20;

/// Pruning moves from one kept full checkpoint to the next, so the journal overshoots by about this much.
model::Span base_spacing(model::Span retention) { return retention / 4; }

}  // namespace

void CheckpointKeeper::reload(Connection& db) {
  stored_ = read_checkpoints(db);
  if (!stored_.empty()) next_id_ = std::max(next_id_, stored_.back().id + 1);
}

void CheckpointKeeper::distrust() {
  first_trusted_id_ = next_id_;
  open_id_ = 0;
}

void CheckpointKeeper::discard(Connection& db, std::int64_t id) {
  const Checkpoint* const full = latest_full();
  Checkpoint& checkpoint = *find(id);
  if (full != nullptr && (id >= full->id || checkpoint.log == latest()->log)) distrust();
  checkpoint.complete = false;
  write_checkpoint(db, checkpoint);
}

void CheckpointKeeper::count_rows(std::int64_t rows) {
  rows_since_begin_ += rows;
  rows_since_part_ += rows;
}

void CheckpointKeeper::begin(Connection& db, const model::CheckpointPart& part) {
  const Checkpoint* const parent = latest();
  if (!part.full && (parent == nullptr || parent->config_event != part.config_event)) return distrust();
  const auto stored_end = static_cast<std::int64_t>(part.stored_log_end);
  if (stored_end != 0 && (parent == nullptr || parent->log_end != stored_end)) return distrust();
  open_id_ = next_id_++;
  const std::int64_t log = stored_end != 0 ? parent->log : open_id_;
  db.run("DELETE FROM order_log WHERE log = ? AND ends > ?", log, stored_end);  // of an abandoned one
  stored_.push_back(
      {open_id_, part.full ? 0 : parent->id, part.event, part.clock, part.config_event, 0, 0, false, log});
  rows_since_begin_ = 0;
}

// A part that continues nothing is left out rather than refused: the journal beside it must still be stored.
void CheckpointKeeper::store(Connection& db, const model::CheckpointPart& part) {
  if (part.index == 0) begin(db, part);
  const auto open = find(open_id_);
  if (open == stored_.end() || open->complete || open->event != part.event || open->parts != part.index) {
    return distrust();
  }
  append_part(db, *open, part);
  rows_since_part_ = 0;
}

CheckpointNeed CheckpointKeeper::need(const Head& head, Retention retention, bool closing) const {
  if (head.last_event == 0) return CheckpointNeed::none;
  const bool under_way = !stored_.empty() && stored_.back().id == open_id_ && !stored_.back().complete &&
                         stored_.back().config_event == head.config_event &&
                         rows_since_part_ < rows_between_checkpoints;
  if (under_way && !closing) return CheckpointNeed::none;

  const Checkpoint* const last = latest();
  if (last == nullptr || last->config_event != head.config_event) return CheckpointNeed::full;
  const Checkpoint& full = *latest_full();
  if (head.last_event > full.event && needs_base(head, retention)) return CheckpointNeed::full;

  const bool has_events = head.last_event > last->event;
  const bool due = closing ? has_events || head.clock > last->clock
                           : has_events && (rows_since_begin_ >= rows_between_checkpoints ||
                                            head.clock - last->clock >= time_between_checkpoints);
  if (!due) return CheckpointNeed::none;
  return changes_are_large(full) ? CheckpointNeed::full : CheckpointNeed::changes;
}

// A base begins a log of its own, so that damage to one log never leaves all checkpoints useless.
model::LogPosition CheckpointKeeper::stored_log_end(const Head& head, Retention retention) const {
  return latest() == nullptr || needs_base(head, retention)
             ? 0
             : static_cast<model::LogPosition>(latest()->log_end);
}

bool CheckpointKeeper::needs_base(const Head& head, Retention retention) const {
  if (!retention) return false;
  const std::vector<const Checkpoint*> bases = bases_to_come(head, retention);
  return bases.empty() || head.clock >= bases.back()->clock + base_spacing(*retention);
}

const Checkpoint* CheckpointKeeper::next_base(const Head& head, Retention retention) const {
  if (!retention) return nullptr;
  const auto found = std::find_if(stored_.rbegin(), stored_.rend(), [&](const Checkpoint& each) {
    return each.complete && each.is_full() && each.event > head.base_event &&
           each.clock < head.settled - *retention;
  });
  return found == stored_.rend() ? nullptr : &*found;
}

const Checkpoint* CheckpointKeeper::useless(const Head& head, Retention retention) const {
  const Checkpoint* const full = latest_full();
  const std::vector<const Checkpoint*> bases = bases_to_come(head, retention);
  for (const Checkpoint& each : stored_) {
    if (each.id == head.base_checkpoint || each.id == open_id_) continue;
    if (!each.complete) return &each;
    const bool superseded = full != nullptr && each.id < full->id;
    if (superseded && std::find(bases.begin(), bases.end(), &each) == bases.end()) return &each;
  }
  return nullptr;
}

void CheckpointKeeper::drop_some(Connection& db, const Head& head, Retention retention) {
  constexpr std::string_view delete_parts = "DELETE FROM checkpoint_parts WHERE checkpoint = ? AND part >= ?";
  for (std::int64_t budget = drop_slice_bytes; budget > 0;) {
    const Checkpoint* const next = useless(head, retention);
    if (next == nullptr) return;
    const auto doomed = find(next->id);
    if (drop_log_of(db, *doomed)) {
      doomed->complete = false;
      return write_checkpoint(db, *doomed);
    }
    if (doomed->bytes > budget && doomed->parts > 1) {
      const std::int64_t part_bytes = doomed->bytes / doomed->parts + 1;
      const std::int64_t parts = std::max<std::int64_t>(1, budget / part_bytes);
      doomed->complete = false;
      doomed->parts -= parts;
      doomed->bytes -= parts * part_bytes;
      db.run(delete_parts, doomed->id, doomed->parts);
      return write_checkpoint(db, *doomed);
    }
    db.run(delete_parts, doomed->id, 0);
    db.run("DELETE FROM checkpoints WHERE id = ?", doomed->id);
    budget -= doomed->bytes + checkpoint_overhead_bytes;
    stored_.erase(doomed);
  }
}

bool CheckpointKeeper::drop_log_of(Connection& db, const Checkpoint& doomed) const {
  constexpr std::int64_t rows_at_once = 32;
  std::int64_t after = 0;
  std::int64_t until = std::numeric_limits<std::int64_t>::max();
  for (const Checkpoint& each : stored_) {
    if (each.log != doomed.log || each.id == doomed.id || (!each.complete && each.id != open_id_)) continue;
    if (each.id < doomed.id) after = std::max(after, each.log_end);
    if (each.id > doomed.id) until = std::min(until, each.log_first);
  }
  return db.run(
             "DELETE FROM order_log WHERE rowid IN (SELECT rowid FROM order_log WHERE log = ? AND ends > ? "
             "AND ends <= ? LIMIT ?)",
             doomed.log, after, until, rows_at_once) == rows_at_once;
}

/// The one that the engine's next changes build on.
const Checkpoint* CheckpointKeeper::latest() const {
  if (latest_full() == nullptr) return nullptr;
  return &*std::find_if(stored_.rbegin(), stored_.rend(),
                        [](const Checkpoint& each) { return each.complete; });
}

const Checkpoint* CheckpointKeeper::latest_full() const {
  const auto found = std::find_if(stored_.rbegin(), stored_.rend(),
                                  [](const Checkpoint& each) { return each.complete && each.is_full(); });
  return found == stored_.rend() || found->id < first_trusted_id_ ? nullptr : &*found;
}

bool CheckpointKeeper::changes_are_large(const Checkpoint& full) const {
  std::int64_t bytes = 0;
  for (const Checkpoint& each : stored_) {
    if (each.complete && each.id > full.id) bytes += each.bytes + checkpoint_overhead_bytes;
  }
  return bytes > std::max(full.bytes / full_to_changes_ratio, changes_floor_bytes);
}

/// The base, and the full checkpoints that are kept to take its place in turn.
std::vector<const Checkpoint*> CheckpointKeeper::bases_to_come(const Head& head, Retention retention) const {
  std::vector<const Checkpoint*> bases;
  if (!retention) return bases;
  for (const Checkpoint& each : stored_) {
    if (!each.complete || !each.is_full() || each.id < head.base_checkpoint) continue;
    if (bases.empty() || each.clock >= bases.back()->clock + base_spacing(*retention)) bases.push_back(&each);
  }
  return bases;
}

std::vector<Checkpoint>::iterator CheckpointKeeper::find(std::int64_t id) {
  return std::find_if(stored_.begin(), stored_.end(), [id](const Checkpoint& each) { return each.id == id; });
}

}  // namespace ducat::store
