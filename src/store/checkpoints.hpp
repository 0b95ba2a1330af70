// Stored checkpoints: which there are, and whether they are whole.
#pragma once

#include <functional>
#include <vector>

#include "model/spec/journal.hpp"
#include "store/sqlite.hpp"

namespace ducat::store {

struct Checkpoint {
  std::int64_t id = 0;
  std::int64_t parent = 0;  ///< the one that this holds the changes to
  EventNumber event = 0;
  model::Time clock = 0;
  EventNumber config_event = 0;
  std::int64_t parts = 0;
  std::int64_t bytes = 0;
  bool complete = false;
  std::int64_t log = 0;  ///< the order log that it shares with others, by the id of the first
  std::int64_t log_first = 0;
  std::int64_t log_end = 0;

  bool is_full() const { return parent == 0; }
};

/// Oldest first.
std::vector<Checkpoint> read_checkpoints(Connection& db);
void write_checkpoint(Connection& db, const Checkpoint& checkpoint);

/// Adds the next part, and counts it in `checkpoint`.
void append_part(Connection& db, Checkpoint& checkpoint, const model::CheckpointPart& part);

/// How far a check has come.
struct CheckProgress {
  std::int64_t parts = 0;
  std::int64_t log = 0;
};
/// Whether it is whole, or none if that is not known after about `budget` bytes.
std::optional<bool> check_some(Connection& db, const Checkpoint& checkpoint, CheckProgress& progress,
                               std::int64_t budget);
bool is_intact(Connection& db, const Checkpoint& checkpoint, bool with_log = true);

using SliceVisitor =
    std::function<void(model::LogPosition from, model::LogPosition to, std::string_view bytes)>;
void each_log_slice(Connection& db, const Checkpoint& checkpoint, const SliceVisitor& visit);
void each_part(Connection& db, const Checkpoint& checkpoint,
               const std::function<void(std::string_view)>& visit);

}  // namespace ducat::store
