// Flows and balances, which are stored by the hour and are no part of the journal.
#pragma once

#include "model/engine/engine.hpp"
#include "store/sqlite.hpp"

namespace ducat::store {

void write_money(Connection& db, const model::Batch& batch);
/// Gives the engine the flows and supplies that it keeps, from that time on.
void restore_flows(Connection& db, model::Time clock, model::Engine& engine);

}  // namespace ducat::store
