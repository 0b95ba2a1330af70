// The database's own copies of the economy file.
#pragma once

#include "model/spec/journal.hpp"
#include "store/head.hpp"

namespace ducat::store {

/// Stands for an event, to keep the server's own file as it was last opened or applied.
constexpr EventNumber own_file_event = 0;

/// Stores the source, its renames, and the terms of each item that differs from `before`, which may be null.
void write_config(Connection& db, Head& head, const model::ConfigRow& row, const model::Config* before);
void write_own_file(Connection& db, const model::ConfigSource& source);
std::optional<model::ConfigSource> read_own_file(Connection& db, const Head& head,
                                                 const model::ConfigSource& now);
/// Deletes those that neither the one of this event nor any later needs.
void prune_configs(Connection& db, EventNumber event);

model::ConfigSource read_config_source(Connection& db, EventNumber event);
std::shared_ptr<const model::Config> parse_config(model::ConfigSource source, EventNumber event);
std::shared_ptr<const model::Config> read_config(Connection& db, EventNumber event);
bool keeps_dormant(Connection& db, EventNumber event);
model::ConfigRow read_config_row(Connection& db, EventNumber event);

}  // namespace ducat::store
