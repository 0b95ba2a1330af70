#include "store/schema.hpp"

#include "store/restore.hpp"
#include "system/files.hpp"

namespace ducat::store {
namespace {

constexpr const char* migration_scripts[] = {
#include "store/migrations.inc"
};

/// SQLite itself notices only whole pages missing, and only while the WAL is empty.
void refuse_truncated(Connection& db) {
  const std::string path = sqlite3_db_filename(db.handle(), "main");
  const std::int64_t needed_bytes =
      db.integer("PRAGMA page_count").value_or(0) * db.integer("PRAGMA page_size").value_or(0);
  // In this order, pages that an owner moves from the WAL meanwhile are still counted.
  const std::int64_t wal_bytes = system::size_of_file(path + "-wal").value_or(0);
  const std::int64_t file_bytes = system::size_of_file(path).value_or(0);
  if (file_bytes + wal_bytes < needed_bytes) {
    fail(Code::bad_database, "the database is truncated: it has ", file_bytes, " of ", needed_bytes,
         " bytes");
  }
}

}  // namespace

std::span<const char* const> migrations() { return migration_scripts; }

bool is_in_wal_mode(Connection& db) {
  constexpr int write_version_offset = 18;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(db.handle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  char write_version = 0;
  if (file->pMethods->xRead(file, &write_version, 1, write_version_offset) != SQLITE_OK)
    fail(Code::io_error, "cannot read the database");
  return write_version == 2;
}

void refuse_missing(const std::string& resolved_path) {
  const std::optional<std::int64_t> bytes = system::size_of_file(resolved_path);
  if (!bytes) fail(Code::io_error, "no such database");
  if (*bytes == 0) fail(Code::bad_database, "not a ducat database: the file is empty");
}

void refuse_foreign(const std::string& resolved_path, const std::string& vfs) {
  const std::optional<std::int64_t> bytes = system::size_of_file(resolved_path);
  if (!bytes) return;
  if (*bytes == 0) {
    // SQLite would delete the WAL, which may be all that is left.
    if (system::size_of_file(resolved_path + "-wal") > 0)
      fail(Code::bad_database, "the database is truncated: it is empty");
    return;
  }
  // An owner's first transaction was cut short, and SQLite will undo it.
  if (system::size_of_file(resolved_path + "-journal") && system::size_of_file(resolved_path + "-lock"))
    return;
  Connection db(resolved_path, Access::frozen, vfs);
  // The header may count pages that are still in the WAL. This stops SQLite from calling that damage.
  sqlite3_db_config(db.handle(), SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
  if (db.integer("PRAGMA application_id") != application_id) fail(Code::bad_database, "not a ducat database");
  // SQLite would replay any WAL into a backup.
  if (system::size_of_file(resolved_path + "-wal") > 0 && !is_in_wal_mode(db)) {
    fail(Code::bad_database, "this is a backup, and ", resolved_path,
         "-wal belongs to the database that it replaced: move that file aside");
  }
}

int checked_version(Connection& db, std::size_t latest) {
  const Transaction snapshot(db, Access::read);
  const std::int64_t version = db.integer("PRAGMA user_version").value_or(0);
  const std::int64_t application = db.integer("PRAGMA application_id").value_or(0);
  if (version == 0 && application == 0 && db.integer("SELECT count(*) FROM sqlite_schema") == 0) return 0;
  if (application != application_id || version < 1) fail(Code::bad_database, "not a ducat database");
  if (version > static_cast<std::int64_t>(latest)) {
    fail(Code::bad_database, "the database is from a newer release of ducat: its schema is version ", version,
         ", and this release reads up to ", latest);
  }
  refuse_truncated(db);
  return static_cast<int>(version);
}

bool is_migrated(Connection& db) { return db.integer("PRAGMA user_version") > 1; }

void migrate(Connection& db, std::span<const char* const> scripts) {
  const auto version = static_cast<std::size_t>(checked_version(db, scripts.size()));
  if (version == scripts.size()) return;
  Transaction transaction(db, Access::write);
  for (const char* script : scripts.subspan(version)) db.execute(script);
  db.execute(
      model::text("PRAGMA application_id = ", application_id, "; PRAGMA user_version = ", scripts.size()));
  if (version == 1) migrate_order_ids(db);
  transaction.commit();
}

}  // namespace ducat::store
