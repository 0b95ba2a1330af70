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

  bool is_full() const { return parent == 0; }
};

/// Oldest first.
std::vector<Checkpoint> read_checkpoints(Connection& db);
void write_checkpoint(Connection& db, const Checkpoint& checkpoint);

/// Adds the next part, and counts it in `checkpoint`.
void append_part(Connection& db, Checkpoint& checkpoint, const model::CheckpointPart& part);
/// The part's size, or none if it is missing or damaged.
std::optional<std::int64_t> check_part(Connection& db, const Checkpoint& checkpoint, std::int64_t index);
bool is_intact(Connection& db, const Checkpoint& checkpoint);
void each_part(Connection& db, const Checkpoint& checkpoint,
               const std::function<void(std::string_view)>& visit);

}  // namespace ducat::store
