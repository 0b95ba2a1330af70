#include "store/head.hpp"

#include "store/schema.hpp"

namespace ducat::store {

Head read_head(Connection& db) {
  Query row = db.query(model::text(
      "SELECT commits, last_event, clock, config_event, base_checkpoint, base_event, rolled_event,"
      " rolling_event, names_checksum, ",
      is_migrated(db) ? "settled, clock_state, last_of_format_1" : "clock, x'', last_event", " FROM state"));
  if (!row.next()) fail(Code::bad_database, "the table `state` is empty");
  Head head{row.integer(0),
            row.integer(1),
            row.integer(2),
            row.integer(3),
            row.integer(4),
            row.integer(5),
            row.integer(6),
            row.integer(7),
            row.integer(8),
            row.integer(9),
            std::string(row.bytes(10)),
            row.integer(11)};
  const bool in_order = 0 <= head.base_event && head.base_event <= head.rolled_event &&
                        head.rolled_event <= head.rolling_event && head.rolling_event <= head.last_event &&
                        head.last_event < EventNumber{1} << 51;
  if (!in_order || head.clock < model::limits::earliest || head.clock > model::limits::latest) {
    fail(Code::bad_database, "the table `state` is damaged");
  }
  return head;
}

void write_head(Connection& db, const Head& head) {
  db.run(
      "UPDATE state SET commits = ?, last_event = ?, clock = ?, config_event = ?, base_checkpoint = ?,"
      " base_event = ?, rolled_event = ?, rolling_event = ?, names_checksum = ?, settled = ?, clock_state = "
      "? WHERE id = 1",
      head.commits, head.last_event, head.clock, head.config_event, head.base_checkpoint, head.base_event,
      head.rolled_event, head.rolling_event, head.names_checksum, head.settled, Blob{head.clock_state});
}

}  // namespace ducat::store
