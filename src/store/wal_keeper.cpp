#include "store/wal_keeper.hpp"

#include "store/schema.hpp"
#include "system/files.hpp"

namespace ducat::store {
namespace {

constexpr int pages_between_moves = 1000;
constexpr std::chrono::seconds time_between_markings{1};

bool shows_mark(Connection& db) {
  return db.integer("SELECT 1 FROM notes WHERE key = 'continues_in_wal'").has_value();
}

std::string wal_path(Connection& db) { return model::text(sqlite3_db_filename(db.handle(), "main"), "-wal"); }

}  // namespace

// A crash or a backup can come between the mark and the next commit. The WAL is not empty then, and a backup
// is not in WAL mode.
bool has_lost_wal(Connection& db) {
  bool is_marked = false;
  damage_in([&] { is_marked = shows_mark(db); });  // which is for `verify` to describe
  return is_marked && is_in_wal_mode(db) && system::size_of_file(wal_path(db)).value_or(0) == 0;
}

void fail_lost_wal(Connection& db) {
  const std::string wal = system::to_text(system::to_path(wal_path(db)).filename());
  fail(Code::bad_database, "it was not closed, and ", wal, ", which held any events after event ",
       db.integer("SELECT last_event FROM state").value_or(0),
       ", is missing or empty. Put that file back, or restore a backup. To go on without those events, make "
       "a backup now with `ducat backup`, and restore that");
}

void WalKeeper::start() {
  if (has_lost_wal(db_)) fail_lost_wal(db_);
  may_show_mark_ = shows_mark(db_);
  if (may_show_mark_ && !is_in_wal_mode(db_)) remove_mark();
  db_.execute("PRAGMA journal_mode = WAL");  // to its end, since it answers before it commits
  if (db_.text("PRAGMA journal_mode") != "wal") fail(Code::io_error, "the file system cannot hold a WAL");
  // This takes the place of SQLite's own moves.
  const auto count_pages = [](void* context, sqlite3*, const char*, int pages) {
    WalKeeper& keeper = *static_cast<WalKeeper*>(context);
    if (pages < keeper.pages_) keeper.pages_tried_ = 0;
    keeper.pages_ = pages;
    return SQLITE_OK;
  };
  sqlite3_wal_hook(db_.handle(), count_pages, this);
}

bool WalKeeper::is_move_due() const {
  return pages_ - pages_tried_ >= pages_between_moves ||
         (marking_due_ && *marking_due_ <= std::chrono::steady_clock::now());
}

void WalKeeper::mark_and_move() {
  may_show_mark_ = true;
  writer_.transact([&] { db_.run("INSERT OR REPLACE INTO notes VALUES ('continues_in_wal', 1)"); });
  pages_tried_ = pages_;
  if (writer_.write_main_file([&] { return db_.copy_wal(); })) {
    marking_due_.reset();
    pages_ = pages_tried_ = 0;
  } else if (marking_due_) {
    marking_due_ = std::chrono::steady_clock::now() + time_between_markings;
  }
}

void WalKeeper::remove_mark() { db_.run("DELETE FROM notes WHERE key = 'continues_in_wal'"); }

bool WalKeeper::empty(bool wait_for_readers) noexcept {
  try {
    if (may_show_mark_) writer_.transact([&] { remove_mark(); });
    may_show_mark_ = false;
    marking_due_.emplace();
    return writer_.write_main_file([&] { return db_.empty_wal(wait_for_readers); });
  } catch (...) {
    return false;
  }
}

}  // namespace ducat::store
