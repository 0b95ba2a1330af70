// Erasing order ids so that no copy stays in the file.
#pragma once

#include "store/sqlite.hpp"

namespace ducat::store {

/// SQLite overwrites a row of the same size in place. Any other change may move rows, and leave copies of
/// them.
constexpr std::string_view mask_order_id =
    " SET order_id = replace(hex(zeroblob(length(CAST(order_id AS BLOB)))), '00', '*') WHERE order_id <> '' "
    "AND ";

/// While it lasts, freed pages are overwritten. Otherwise only pages that are written anyway are cleaned.
class Shredding {
 public:
  explicit Shredding(Connection& db) : db_(db) { db.execute("PRAGMA secure_delete = ON"); }
  Shredding(const Shredding&) = delete;
  Shredding& operator=(const Shredding&) = delete;
  ~Shredding() { sqlite3_exec(db_.handle(), "PRAGMA secure_delete = FAST", nullptr, nullptr, nullptr); }

 private:
  Connection& db_;
};

}  // namespace ducat::store
