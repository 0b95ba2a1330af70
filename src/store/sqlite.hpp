// SQLite's connections and statements, with lifetimes and failures in C++ terms. Every call that may take one
// of SQLite's global locks delays a fork, so that a child can use SQLite too.
#pragma once

#include <sqlite3.h>

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "store/failure.hpp"
#include "system/forks.hpp"

namespace ducat::store {

/// Bytes that need not be text. They are not copied, so they must outlive the query.
struct Blob {
  std::string_view bytes;
};

/// One use of a prepared statement. The same SQL cannot be in use twice at once.
class Query {
 public:
  template <class... Values>
  explicit Query(sqlite3_stmt* statement, const Values&... values) : statement_(statement) {
    bind(values...);
    copies_text_ = false;
  }
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query() { sqlite3_reset(statement_); }

  /// Fills the next parameters. Unlike the constructor it copies no text, which must last until the run.
  template <class... Values>
  void bind(const Values&... values) {
    if (((bind_one(values) != SQLITE_OK) || ...)) fail_here();
  }
  /// Moves to the next row, if there is one.
  bool next();
  /// Runs it to the end, after which it can be bound again.
  void run();

  bool is_null(int column) const { return sqlite3_column_type(statement_, column) == SQLITE_NULL; }
  template <std::integral Integer = std::int64_t>
  Integer integer(int column) const {
    return static_cast<Integer>(sqlite3_column_int64(statement_, column));
  }
  double real(int column) const { return sqlite3_column_double(statement_, column); }
  /// Of text or a blob. Valid until the next row.
  std::string_view bytes(int column) const;

 private:
  template <std::integral Integer>
  int bind_one(Integer value) {
    return sqlite3_bind_int64(statement_, ++bound_, static_cast<sqlite3_int64>(value));
  }
  template <class Value>
  int bind_one(const std::optional<Value>& value) {
    return value ? bind_one(*value) : sqlite3_bind_null(statement_, ++bound_);
  }
  int bind_one(double value) { return sqlite3_bind_double(statement_, ++bound_, value); }
  int bind_one(std::string_view text);
  int bind_one(Blob blob);
  [[noreturn]] void fail_here() const;

  system::ForkDelay delay_;
  sqlite3_stmt* statement_;
  int bound_ = 0;
  bool copies_text_ = true;
};

enum class Access : std::uint8_t {
  write,
  read,
  frozen,  ///< the main file alone, with no locks and no files made beside it
};

/// An INSERT up to its VALUES, and what follows them. `OR FAIL` spares SQLite a journal for each statement.
struct Insert {
  std::string_view head;
  std::size_t columns = 0;
  std::string_view tail;
};

class Connection {
 public:
  /// `path` is absolute. An empty `vfs` is the default one.
  Connection(const std::string& path, Access access, const std::string& vfs = {});

  sqlite3* handle() const { return handle_.get(); }
  /// Any number of statements, prepared for this once.
  void execute(const std::string& script);

  template <class... Values>
  Query query(std::string_view sql, const Values&... values) {
    return Query(prepared(sql), values...);
  }
  /// Returns how many rows it changed.
  template <class... Values>
  std::int64_t run(std::string_view sql, const Values&... values) {
    query(sql, values...).run();
    return sqlite3_changes64(handle());
  }
  /// Runs a long statement, and calls `watch` now and then. What that throws stops the statement.
  void run_watched(std::string_view sql, std::string_view value, const std::function<void()>& watch);
  /// The first column of the first row. None if there is no row, or it is NULL.
  template <class... Values>
  std::optional<std::int64_t> integer(std::string_view sql, const Values&... values) {
    Query found = query(sql, values...);
    return found.next() && !found.is_null(0) ? std::optional(found.integer(0)) : std::nullopt;
  }
  template <class... Values>
  std::optional<std::string> text(std::string_view sql, const Values&... values) {
    Query found = query(sql, values...);
    return found.next() && !found.is_null(0) ? std::optional<std::string>(found.bytes(0)) : std::nullopt;
  }

  /// Inserts many rows a statement, which is about twice as fast as one. `bind(query, row)` binds a row.
  template <class Rows, class Bind>
  void insert(const Insert& shape, const Rows& rows, const Bind& bind) {
    std::size_t done = 0;
    for (const std::size_t width : {std::size_t{48}, std::size_t{1}}) {
      if (rows.size() - done < width) continue;
      Query inserting(prepared(insert_sql(shape, width)));
      while (rows.size() - done >= width) {
        for (const std::size_t end = done + width; done < end; ++done) bind(inserting, rows[done]);
        inserting.run();
      }
    }
  }

  bool in_transaction() const { return sqlite3_get_autocommit(handle()) == 0; }
  /// Ends the transaction, if there is one, without its changes.
  void roll_back() noexcept;
  /// Copies the WAL's pages into the main file. False if a reader or the disk keeps any back.
  bool copy_wal() noexcept;
  /// The same, and then cuts the WAL to nothing.
  bool empty_wal(bool wait_for_readers) noexcept;

 private:
  struct Release {
    std::unique_ptr<system::OnFork> inherited;

    void operator()(sqlite3* handle);
  };
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepared(std::string_view sql);
  static std::string insert_sql(const Insert& shape, std::size_t rows);

  std::unique_ptr<sqlite3, Release> handle_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Finalize>, std::less<>> statements_;
};

/// Rolled back unless it is committed.
class Transaction {
 public:
  Transaction(Connection& db, Access access);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() { db_.roll_back(); }

  void commit() { db_.run("COMMIT"); }

 private:
  Connection& db_;
};

}  // namespace ducat::store
