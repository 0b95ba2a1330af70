// Sources, the shops among them, that pay out far more within an hour than is usual.
#pragma once

#include "runtime/alert_log.hpp"

namespace ducat::runtime {

/// What is usual follows from the flows that the engine keeps, so it outlasts a restart.
class FlowJumps {
 public:
  /// It needs the writer's lock.
  void look(const model::Engine& engine, std::vector<Finding>& findings);

 private:
  using Key = std::pair<model::Id, std::string>;  ///< a source and a currency

  void learn(const model::Engine& engine, std::int64_t this_hour);

  std::optional<std::int64_t> hour_;
  std::map<Key, double> usual_;  ///< in that hour. One that is too new, or has been found, has none.
};

}  // namespace ducat::runtime
