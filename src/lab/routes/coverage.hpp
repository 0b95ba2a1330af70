// Who is far from a shop, which shops are too close, and where shops would serve everyone.
#pragma once

#include <optional>

#include "lab/routes/map.hpp"

namespace ducat::lab::routes {

/// A place from which no market in question is within reach.
struct Gap {
  Place place = 0;
  std::optional<Place> nearest;  ///< none if no way leads to one
  double cost = model::infinity;
};

struct FamilyGaps {
  std::string family;
  std::vector<Gap> gaps;
};

/// Two markets that are close and sell some of the same items.
struct Crowding {
  Place first = 0;
  Place second = 0;
  double cost = 0;  ///< in the cheaper direction
  std::size_t shared_items = 0;
};

struct Cover {
  Places places;
  bool smallest = false;  ///< false if the search ended before proving that no fewer would do
};

struct Coverage {
  std::vector<Gap> any_market;
  std::vector<FamilyGaps> families;  ///< by name: those that are for sale and have gaps
  std::vector<Crowding> crowding;    ///< closest first
  Cover cover;                       ///< as if there were no markets yet
  Cover additions;                   ///< beside today's markets
};

/// Reach is the cost from a place to a market; the way back does not count.
Coverage find_coverage(const model::Config& config, const TravelCosts& costs, double reach,
                       double crowding_cost);

/// Few places, such that each of `needy` has one of them within reach.
Cover find_cover(const TravelCosts& costs, double reach, const Places& needy);

}  // namespace ducat::lab::routes
