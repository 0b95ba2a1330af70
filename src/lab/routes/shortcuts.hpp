// What a teleporter or a hub would change, if it were built.
#pragma once

#include "lab/routes/hauls.hpp"

namespace ducat::lab::routes {

constexpr std::size_t max_proposals = 64;
/// Up to this many hubs, every combination is tried.
constexpr std::size_t exact_hubs = 10;

struct Proposal {
  std::string hub;  ///< a new place where all the routes start, or empty for a teleporter
  /// A hub's may lead to another proposed hub, and then exists only if both are built.
  std::vector<model::RouteDef> routes;

  std::string name() const;
};

/// Refuses unknown places, hubs whose names are taken, and bad costs. The rest expect proposals that passed.
Result<void> check_proposals(const Map& map, const std::vector<Proposal>& proposals);

/// A journey that gets cheaper.
struct Saving {
  Trip trip;          ///< with its new cost
  double before = 0;  ///< infinity if there was no way
};

/// Over ordered pairs of today's places.
struct TravelChange {
  std::size_t shortened = 0;
  std::size_t connected = 0;  ///< that had no way before
  double mean_before = 0;     ///< both means are over the pairs that had a way before
  double mean_after = 0;
  std::vector<Saving> largest;
};

struct ChangedHaul {
  Haul after;
  std::optional<Haul> before;  ///< the same item and markets today, if a way joins them
};

struct Shortcut {
  std::string name;
  TravelChange travel;
  Structure structure;
  std::vector<ChangedHaul> hauls;  ///< the best on trips that get cheaper
};

/// One proposal, built by itself. `map` and `costs` are those of the engine's config.
Result<Shortcut> study_shortcut(const model::Engine& engine, const Map& map, const TravelCosts& costs,
                                const Proposal& proposal, const HaulQuery& query);

/// The backbone with some hubs built.
struct HubChoice {
  std::vector<std::string> hubs;
  std::size_t islands = 0;
  double backbone_cost = 0;
};

/// Fewer islands are better than a lower cost, and that than fewer hubs.
struct HubRanking {
  std::vector<HubChoice> alone;  ///< best first
  HubChoice best;
  bool exact = true;
};

HubRanking rank_hubs(const Map& map, const std::vector<Proposal>& proposals);

/// The map with these proposals built. Places and routes keep their indices.
Map with_proposals(Map map, const std::vector<Proposal>& proposals);

}  // namespace ducat::lab::routes
