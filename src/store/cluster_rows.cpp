#include "store/cluster_rows.hpp"

#include "store/sqlite.hpp"

namespace ducat::store {

ClusterRows read_cluster_rows(Connection& db) {
  ClusterRows rows;
  for (Query row = db.query("SELECT key, value FROM cluster"); row.next();)
    rows.emplace(row.bytes(0), row.bytes(1));
  return rows;
}

void write_cluster_rows(Connection& db, const ClusterRows& rows) {
  for (const auto& [key, value] : rows) {
    if (value.empty()) {
      db.run("DELETE FROM cluster WHERE key = ?", key);
    } else {
      db.run("INSERT OR REPLACE INTO cluster VALUES (?, ?)", key, Blob{value});
    }
  }
}

}  // namespace ducat::store
