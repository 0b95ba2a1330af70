// What players have done together that outlasts them and any configuration.
#pragma once

#include <map>

#include "model/base/basics.hpp"

namespace ducat::model {

struct Influence {
  double points = 0;
  EventNumber latest = 0;  ///< breaks ties
};

struct Society {
  std::map<Id, double> completions;  ///< by mission
  std::map<MarketId, std::map<GroupId, Influence>> influence;
  std::map<std::pair<Id, MarketId>, double> signals;  ///< market 0 is the world
  std::uint64_t signal_changes = 0;                   ///< since opening
};

}  // namespace ducat::model
