// How far one rule can move a price, whatever players do.
#pragma once

#include "model/spec/config.hpp"

namespace ducat::format {

struct Reach {
  double low = 1;   ///< the least multiplier; 0 if nothing stops it
  double high = 1;  ///< the greatest; infinity if nothing stops it
  double least_added = 0;
  double most_added = 0;
};

/// Stats are taken to be 0 or more.
Reach reach_of(const model::RuleDef& rule);

}  // namespace ducat::format
