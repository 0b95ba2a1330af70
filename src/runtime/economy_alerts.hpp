// What a tick looks for. None of it depends on the number of players.
#pragma once

#include "runtime/alert_log.hpp"
#include "runtime/flow_jumps.hpp"

namespace ducat::runtime {

class EconomyAlerts {
 public:
  /// It needs the writer's lock.
  void look(model::Engine& engine, std::vector<Finding>& findings);

 private:
  FlowJumps jumps_;
  model::Time next_slow_look_ = model::long_ago;
  std::optional<std::int64_t> gaps_hour_;  ///< in which they were last looked at
};

}  // namespace ducat::runtime
