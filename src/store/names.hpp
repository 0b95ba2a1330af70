// The stored names of players, items and all else.
#pragma once

#include <functional>

#include "model/spec/journal.hpp"
#include "store/head.hpp"

namespace ducat::store {

using NameVisitor = std::function<void(model::Kind, model::Id, std::string_view)>;

void write_names(Connection& db, Head& head, const model::Batch& batch);
/// Erases the names and order ids of the players that the batch, which is stored, forgets. Returns whether
/// there were any.
bool erase_forgotten(Connection& db, Head& head, const model::Batch& batch);

void write_renames(Connection& db, Head& head, const model::ConfigRow& row);
/// In the order that they were made.
void each_rename(Connection& db, const std::function<void(EventNumber, model::Rename)>& visit);

/// All but players'.
void each_name(Connection& db, const NameVisitor& visit);
/// All but forgotten ones.
void each_player_name(Connection& db, const NameVisitor& visit);
/// What Head::names_checksum should be.
std::int64_t sum_names(Connection& db);

/// 0 if there is none. It scans the names of that kind.
model::Id find_name(Connection& db, model::Kind kind, std::string_view name);
/// Empty if there is none.
std::string read_name(Connection& db, model::Kind kind, model::Id id);

/// What stands for a forgotten player where a name is needed.
std::string forgotten_name(model::PlayerId player);

}  // namespace ducat::store
