// The one row of the table `state`: how far each part of a database has got.
#pragma once

#include "model/base/basics.hpp"
#include "store/sqlite.hpp"

namespace ducat::store {

struct Head {
  std::int64_t commits = 0;
  EventNumber last_event = 0;
  model::Time clock = 0;
  EventNumber config_event = 0;
  std::int64_t base_checkpoint = 0;
  EventNumber base_event = 0;
  EventNumber rolled_event = 0;
  EventNumber rolling_event = 0;
  std::int64_t names_checksum = 0;
  model::Time settled = model::long_ago;  ///< see Engine::settle
  std::string clock_state;
  EventNumber last_of_format_1 = 0;
};

Head read_head(Connection& db);
void write_head(Connection& db, const Head& head);

}  // namespace ducat::store
