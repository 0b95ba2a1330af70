// The most profitable goods to carry between markets.
#pragma once

#include <optional>

#include "lab/routes/hauler.hpp"

namespace ducat::lab::routes {

/// Items times trips: how many pairs of unit prices may be compared.
constexpr double max_comparisons = 2e9;

/// The cheapest way from one market to another.
struct Trip {
  Place from = 0;
  Place to = 0;
  double cost = 0;
};

struct Haul {
  std::size_t item = 0;  ///< an index into Config::items
  Trip trip;
  Peak peak;

  Money profit() const { return peak.outcome.profit(); }
  /// Infinite for a trip that costs nothing.
  double profit_per_cost() const {
    return trip.cost == 0 ? model::infinity : static_cast<double>(profit()) / trip.cost;
  }
};

struct HaulQuery {
  std::size_t top = 10;
  std::size_t shortlist = 2000;  ///< how many hauls to try in full, beyond one for each item
  std::optional<Place> market;   ///< only trips that start or end here
  std::optional<std::size_t> item;
  /// Told the share of one search that is done. It may throw to stop the search.
  std::function<void(double)> on_progress = [](double) {};
};

struct Hauls {
  std::vector<Haul> best;    ///< by profit per cost, then by profit
  std::size_t possible = 0;  ///< trips that have an item sold at the start and bought at the end, by item
  std::size_t tried = 0;
  std::size_t guarded = 0;  ///< items that are left out, because the guard lets no haul of them pay
};

/// Between every two markets that a way joins.
std::vector<Trip> trips_between(std::size_t markets, const TravelCosts& costs);

Result<Hauls> find_hauls(const model::Engine& engine, std::vector<Trip> trips, const HaulQuery& query);

}  // namespace ducat::lab::routes
