// Telling a ducat database from other files, and bringing it up to date.
#pragma once

#include <span>
#include <string>

#include "store/sqlite.hpp"

namespace ducat::store {

/// "duca", in the file's header.
constexpr std::int64_t application_id = 0x64756361;

/// The scripts of schema/, in order. A database's version is the number of them that it has had.
std::span<const char* const> migrations();

/// A backup is not, until an owner has opened it.
bool is_in_wal_mode(Connection& db);

/// Refuses a file that is not there, or is empty.
void refuse_missing(const std::string& resolved_path);

/// Refuses a file that has contents and is not ducat's. It takes no lock, and makes no file beside it.
void refuse_foreign(const std::string& resolved_path, const std::string& vfs);

/// The version, which is 0 for an empty database. Refuses one that is foreign, truncated or newer.
int checked_version(Connection& db, std::size_t latest = migrations().size());

/// False for a database of format 1 that no owner has opened since, which readers take as it is.
bool is_migrated(Connection& db);

/// Runs the scripts that the database has not had, all or none.
void migrate(Connection& db, std::span<const char* const> scripts = migrations());

}  // namespace ducat::store
