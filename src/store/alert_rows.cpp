#include "store/alert_rows.hpp"

namespace ducat::store {

void write_alerts(Connection& db, const std::vector<model::AlertRow>& alerts) {
  db.insert({"INSERT INTO alert_rows (at, kind, name_kind, name_id, topic, words)", 6}, alerts,
            [](Query& query, const model::AlertRow& row) {
              query.bind(row.at, row.kind, row.name_kind, row.name_id, row.topic, row.words);
            });
}

std::vector<model::AlertRow> read_latest_alerts(Connection& db, model::Time since) {
  std::vector<model::AlertRow> alerts;
  Query row = db.query(
      "SELECT max(at), kind, name_kind, name_id, topic FROM alert_rows WHERE at >= ? GROUP BY 2, 3, 4, 5",
      since);
  while (row.next()) {
    alerts.push_back({row.integer(0), std::string(row.bytes(1)), std::string(row.bytes(2)),
                      row.integer<model::Id>(3), std::string(row.bytes(4))});
  }
  return alerts;
}

}  // namespace ducat::store
