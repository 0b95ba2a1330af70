// Alerts in and out of their table.
#pragma once

#include "model/spec/journal.hpp"
#include "store/sqlite.hpp"

namespace ducat::store {

void write_alerts(Connection& db, const std::vector<model::AlertRow>& alerts);
/// The latest of each kind and subject, without their words.
std::vector<model::AlertRow> read_latest_alerts(Connection& db, model::Time since);

}  // namespace ducat::store
