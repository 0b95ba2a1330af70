#include "store/sqlite.hpp"

#include <thread>

namespace ducat::store {
namespace {

/// How long to wait for a lock that another program, or a recovery after a crash, holds.
constexpr int busy_timeout_ms = 2000;

int wait_for_lock(void* /*context*/, int tries) {
  constexpr int pause_ms = 5;
  if (tries * pause_ms >= busy_timeout_ms) return 0;
  system::ForkDelay::give_way();
  std::this_thread::sleep_for(std::chrono::milliseconds(pause_ms));
  return 1;
}

/// Set in a child whose SQLite was in use by a thread that is no longer there.
bool sqlite_is_stuck = false;

/// The host may use SQLite too, and no fork waits for that.
bool is_a_global_lock_held() {
  for (const int kind :
       {SQLITE_MUTEX_STATIC_MAIN, SQLITE_MUTEX_STATIC_MEM, SQLITE_MUTEX_STATIC_OPEN, SQLITE_MUTEX_STATIC_PRNG,
        SQLITE_MUTEX_STATIC_LRU, SQLITE_MUTEX_STATIC_PMEM, SQLITE_MUTEX_STATIC_VFS1}) {
    sqlite3_mutex* const mutex = sqlite3_mutex_alloc(kind);
    if (sqlite3_mutex_try(mutex) != SQLITE_OK) return true;
    sqlite3_mutex_leave(mutex);
  }
  return false;
}

/// SQLite keeps one record of each file's locks for the whole process. A child inherits that without the
/// locks, so a new connection there would take none. Closing the old one would roll back the parent's
/// transaction in the memory that they share, so only its file is closed, which writes nothing.
void abandon_in_child(sqlite3* handle) {
  sqlite_is_stuck = sqlite_is_stuck || system::ForkDelay::was_overrun() || is_a_global_lock_held();
  if (sqlite_is_stuck) return;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  if (file == nullptr || file->pMethods == nullptr) return;
  const sqlite3_io_methods& methods = *file->pMethods;
  if (methods.iVersion >= 2 && methods.xShmUnmap != nullptr) methods.xShmUnmap(file, 0);
  methods.xClose(file);
}

[[noreturn]] void fail_sqlite(sqlite3* handle) {
  const char* const message = sqlite3_errmsg(handle);
  const int system_error = handle == nullptr ? 0 : sqlite3_system_errno(handle);
  switch (sqlite3_errcode(handle)) {
    case SQLITE_NOMEM: throw std::bad_alloc();
    case SQLITE_NOTADB: fail(Code::bad_database, "not a ducat database");
    case SQLITE_CORRUPT: fail(Code::bad_database, "the database is truncated or damaged");
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT: fail(Code::bad_database, "the database is not as ducat left it: ", message);
    case SQLITE_BUSY:
    case SQLITE_LOCKED: fail(Code::database_in_use, "another program has locked the database");
    case SQLITE_PERM:
    case SQLITE_READONLY: fail(Code::permission_denied, "this user may not write the database");
    case SQLITE_FULL: fail(Code::io_error, "the disk is full");
    default:
      if (sqlite3_extended_errcode(handle) == SQLITE_IOERR_NOMEM) throw std::bad_alloc();
      if (system_error != 0) fail_system(message, system_error);
      fail(Code::io_error, message);
  }
}

std::string uri_of(const std::string& path, Access access) {
  std::string uri = "file:";
  for (const char letter : path) {
    switch (letter) {
      case '%': uri += "%25"; break;
      case '/': uri += "%2F"; break;  // two at the start would name a host
      case '?': uri += "%3F"; break;
      case '#': uri += "%23"; break;
      default: uri += letter;
    }
  }
  return access == Access::frozen ? uri + "?immutable=1" : uri;
}

/// SQLite takes a null pointer for NULL.
const char* start_of(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

}  // namespace

bool Query::next() {
  system::ForkDelay::give_way();
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) fail_here();
  return status == SQLITE_ROW;
}

void Query::run() {
  while (next()) {
  }
  sqlite3_reset(statement_);
  bound_ = 0;
}

std::string_view Query::bytes(int column) const {
  const auto* const start = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  if (start != nullptr) return {start, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
  if (sqlite3_errcode(sqlite3_db_handle(statement_)) == SQLITE_NOMEM) throw std::bad_alloc();
  return {};
}

int Query::bind_one(std::string_view text) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant
  const sqlite3_destructor_type keeping = copies_text_ ? SQLITE_TRANSIENT : SQLITE_STATIC;
  return sqlite3_bind_text64(statement_, ++bound_, start_of(text), text.size(), keeping, SQLITE_UTF8);
}

int Query::bind_one(Blob blob) {
  return sqlite3_bind_blob64(statement_, ++bound_, start_of(blob.bytes), blob.bytes.size(), SQLITE_STATIC);
}

void Query::fail_here() const { fail_sqlite(sqlite3_db_handle(statement_)); }

Connection::Connection(const std::string& path, Access access, const std::string& vfs) {
  if (sqlite_is_stuck || system::ForkDelay::was_overrun()) {
    fail(Code::unavailable,
         "this process was forked while another thread was busy in SQLite, so it can open no database");
  }
  const system::ForkDelay delay;
  if (!vfs.empty() && sqlite3_vfs_find(vfs.c_str()) == nullptr) {
    fail(Code::bad_argument, "no SQLite VFS is registered as \"", vfs, '"');
  }
  const int mode =
      access == Access::write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(uri_of(path, access).c_str(), &opened,
                                     mode | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE,
                                     vfs.empty() ? nullptr : vfs.c_str());
  handle_.reset(opened);
  if (status != SQLITE_OK) fail_sqlite(opened);
  handle_.get_deleter().inherited = std::make_unique<system::OnFork>([opened] { abandon_in_child(opened); });
  sqlite3_busy_handler(opened, wait_for_lock, nullptr);
  // Closing must not write: a file that is refused stays as it was.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

void Connection::Release::operator()(sqlite3* handle) {
  const system::ForkDelay delay;
  if (!inherited || !inherited->has_run()) sqlite3_close(handle);
  inherited.reset();
}

void Connection::Finalize::operator()(sqlite3_stmt* statement) const {
  const system::ForkDelay delay;
  sqlite3_finalize(statement);
}

void Connection::execute(const std::string& script) {
  const system::ForkDelay delay;
  if (sqlite3_exec(handle(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail_sqlite(handle());
}

void Connection::run_watched(std::string_view sql, std::string_view value,
                             const std::function<void()>& watch) {
  constexpr int steps_between_calls = 20'000;
  struct Watcher {
    const std::function<void()>& watch;
    std::exception_ptr thrown;  ///< which must not pass through SQLite
  } watcher{watch};
  const auto call = [](void* context) {
    Watcher& called = *static_cast<Watcher*>(context);
    system::ForkDelay::give_way();
    try {
      called.watch();
    } catch (...) {
      called.thrown = std::current_exception();
    }
    return called.thrown ? 1 : 0;
  };
  sqlite3_progress_handler(handle(), steps_between_calls, call, &watcher);
  try {
    run(sql, value);
  } catch (...) {
    if (!watcher.thrown) watcher.thrown = std::current_exception();
  }
  sqlite3_progress_handler(handle(), 0, nullptr, nullptr);
  if (watcher.thrown) std::rethrow_exception(watcher.thrown);
}

void Connection::roll_back() noexcept {
  if (!in_transaction()) return;
  const system::ForkDelay delay;
  sqlite3_exec(handle(), "ROLLBACK", nullptr, nullptr, nullptr);
}

bool Connection::copy_wal() noexcept {
  const system::ForkDelay delay;
  int pages = 0;
  int copied = 0;
  const int status = sqlite3_wal_checkpoint_v2(handle(), nullptr, SQLITE_CHECKPOINT_PASSIVE, &pages, &copied);
  return status == SQLITE_OK && copied == pages;
}

bool Connection::empty_wal(bool wait_for_readers) noexcept {
  const system::ForkDelay delay;
  if (!wait_for_readers) sqlite3_busy_handler(handle(), nullptr, nullptr);
  const int status =
      sqlite3_wal_checkpoint_v2(handle(), nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_handler(handle(), wait_for_lock, nullptr);
  return status == SQLITE_OK;
}

sqlite3_stmt* Connection::prepared(std::string_view sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second.get();
  const system::ForkDelay delay;
  sqlite3_stmt* statement = nullptr;
  const int status = sqlite3_prepare_v3(handle(), sql.data(), static_cast<int>(sql.size()),
                                        SQLITE_PREPARE_PERSISTENT, &statement, nullptr);
  std::unique_ptr<sqlite3_stmt, Finalize> owned(statement);
  if (status != SQLITE_OK) fail_sqlite(handle());
  statements_.emplace(sql, std::move(owned));
  return statement;
}

std::string Connection::insert_sql(const Insert& shape, std::size_t rows) {
  std::string values = "(?";
  for (std::size_t column = 1; column < shape.columns; ++column) values += ",?";
  values += ')';
  std::string sql = model::text(shape.head, " VALUES ", values);
  for (std::size_t row = 1; row < rows; ++row) sql.append(",").append(values);
  return sql.append(" ").append(shape.tail);
}

Transaction::Transaction(Connection& db, Access access) : db_(db) {
  db_.roll_back();  // an earlier rollback may itself have run out of memory
  db_.run(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN");
}

}  // namespace ducat::store
