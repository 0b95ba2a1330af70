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
};

}  // namespace ducat::model
