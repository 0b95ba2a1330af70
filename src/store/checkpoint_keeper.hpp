// The owner's view of checkpoints: when to take one, and which to drop.
#pragma once

#include "store/checkpoints.hpp"
#include "store/head.hpp"
#include "store/store.hpp"

namespace ducat::store {

/// Settings::retention.
using Retention = std::optional<model::Span>;

class CheckpointKeeper {
 public:
  /// Forgets what a transaction that failed may have left in memory.
  void reload(Connection& db);
  /// The engine does not stand on the latest stored checkpoint, so the next must be full.
  void distrust();
  /// Marks one that is damaged, so that it is dropped.
  void discard(Connection& db, std::int64_t id);

  void count_rows(std::int64_t rows);
  void store(Connection& db, const model::CheckpointPart& part);
  CheckpointNeed need(const Head& head, Retention retention, bool closing) const;
  model::LogPosition stored_log_end(const Head& head, Retention retention) const;

  /// The newest full checkpoint that is old enough to be the base, if that would prune anything.
  const Checkpoint* next_base(const Head& head, Retention retention) const;
  /// One that is abandoned or superseded.
  const Checkpoint* useless(const Head& head, Retention retention) const;
  /// Deletes a slice of those.
  void drop_some(Connection& db, const Head& head, Retention retention);

 private:
  const Checkpoint* latest() const;
  const Checkpoint* latest_full() const;
  bool changes_are_large(const Checkpoint& full) const;
  std::vector<const Checkpoint*> bases_to_come(const Head& head, Retention retention) const;
  std::vector<Checkpoint>::iterator find(std::int64_t id);
  bool needs_base(const Head& head, Retention retention) const;
  void begin(Connection& db, const model::CheckpointPart& part);
  /// Deletes a slice of the log that only this one has. Returns whether there may be more.
  bool drop_log_of(Connection& db, const Checkpoint& doomed) const;

  std::vector<Checkpoint> stored_;
  std::int64_t next_id_ = 1;
  std::int64_t open_id_ = 0;  ///< the one that parts go to
  std::int64_t first_trusted_id_ = 0;
  std::int64_t rows_since_begin_ = 0;
  std::int64_t rows_since_part_ = 0;
};

}  // namespace ducat::store
