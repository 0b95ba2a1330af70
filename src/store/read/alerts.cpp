// Reader's list of alerts.
#include "store/read/source.hpp"
#include "store/reader.hpp"
#include "store/schema.hpp"

namespace ducat::store {

Result<std::vector<StoredAlert>> Reader::alerts(const Period& period, const std::string& kind) {
  return guarded(source_->path(), [&] {
    const Snapshot snapshot(*source_);
    std::vector<StoredAlert> found;
    if (!is_migrated(source_->db())) return found;
    Query row = source_->db().query(
        "SELECT at, kind, subject, message FROM alerts WHERE at >= ? AND at < ? AND ? IN ('', kind)"
        " ORDER BY at, id",
        period.since, period.until, kind);
    while (row.next()) {
      found.push_back(
          {row.integer(0), std::string(row.bytes(1)), std::string(row.bytes(2)), std::string(row.bytes(3))});
    }
    return found;
  });
}

}  // namespace ducat::store
