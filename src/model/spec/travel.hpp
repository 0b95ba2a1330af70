// The cheapest way between places.
#pragma once

#include <vector>

#include "model/spec/config.hpp"

namespace ducat::model {

/// From each of `config.markets` to each, over all routes. Infinite between islands.
std::vector<std::vector<double>> travel_costs(const Config& config);

}  // namespace ducat::model
