// Building an engine from what is stored. The caller holds a snapshot.
#pragma once

#include "model/engine/engine.hpp"
#include "store/checkpoints.hpp"
#include "store/head.hpp"

namespace ducat::store {

struct Restored {
  std::vector<std::int64_t> damaged;  ///< checkpoints that had to be passed over
  std::int64_t tail_rows = 0;
};

/// To the last of a full checkpoint and the changes after it, which must be whole. With none, only the names.
void restore_chain(Connection& db, const std::vector<Checkpoint>& chain, model::Engine& engine,
                   bool player_names, bool with_log = true);

/// To the stored clock, from the latest checkpoints that are whole and the journal after them. One who only
/// reads needs no `everything`, and gets neither players' names nor the ids of earlier orders.
Restored restore_latest(Connection& db, const Head& head, model::Engine& engine, bool everything);

/// To just before the journal's first stored event, with all names.
void restore_base(Connection& db, const Head& head, model::Engine& engine);

/// Applies the next block of events, up to `last` at most. `batch` is scratch space.
void restore_block(Connection& db, const Head& head, EventNumber last, model::Engine& engine,
                   model::Batch& batch, std::vector<EventNumber>* repriced = nullptr);

/// Within the transaction that migrates a database of format 1.
void migrate_order_ids(Connection& db);

}  // namespace ducat::store
