// The database's own copies of the economy file.
#pragma once

#include "model/journal.hpp"
#include "store/sqlite.hpp"

namespace ducat::store {

/// Stores the source, and the terms of each item that differs from `before`, which may be null.
void write_config(Connection& db, const model::ConfigRow& row, const model::Config* before);

model::ConfigSource read_config_source(Connection& db, EventNumber event);
std::shared_ptr<const model::Config> parse_config(model::ConfigSource source, EventNumber event);
std::shared_ptr<const model::Config> read_config(Connection& db, EventNumber event);

}  // namespace ducat::store
