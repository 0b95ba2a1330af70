// The cheapest way between places.
#pragma once

#include <vector>

#include "model/spec/config.hpp"

namespace ducat::model {

/// Places are numbered from 0: `Config::markets`, then `Config::places`.
struct NumberedRoute {
  std::size_t from = 0;
  std::size_t to = 0;
  double cost = 0;
  bool one_way = false;
};
std::vector<NumberedRoute> numbered_routes(const Config& config);

/// `[from][to]`: the cost of the cheapest way, or infinity. One-way routes are followed forwards only.
using TravelCosts = std::vector<std::vector<double>>;
/// Between the first `ends` of the places.
TravelCosts travel_costs(const std::vector<NumberedRoute>& routes, std::size_t places, std::size_t ends);
/// Between the markets.
TravelCosts travel_costs(const Config& config);

}  // namespace ducat::model
