#include "lab/routes/shortcuts.hpp"

#include <algorithm>
#include <tuple>

namespace ducat::lab::routes {
namespace {

constexpr std::size_t savings_listed = 5;

bool is_larger_saving(const Saving& a, const Saving& b) {
  return std::tuple(a.trip.cost - a.before, a.trip.cost) < std::tuple(b.trip.cost - b.before, b.trip.cost);
}

void keep_if_large(std::vector<Saving>& largest, const Saving& saving) {
  largest.insert(std::upper_bound(largest.begin(), largest.end(), saving, is_larger_saving), saving);
  if (largest.size() > savings_listed) largest.pop_back();
}

TravelChange compare_travel(const TravelCosts& before, const TravelCosts& after) {
  TravelChange change;
  double journeys = 0;
  for (Place from = 0; from < before.size(); ++from) {
    for (Place to = 0; to < before.size(); ++to) {
      const bool had_way = before[from][to] < model::infinity;
      if (had_way && from != to) {
        ++journeys;
        change.mean_before += before[from][to];
        change.mean_after += after[from][to];
      }
      if (within(before[from][to], after[from][to])) continue;
      ++(had_way ? change.shortened : change.connected);
      keep_if_large(change.largest, {{from, to, after[from][to]}, before[from][to]});
    }
  }
  change.mean_before /= std::max(journeys, 1.0);
  change.mean_after /= std::max(journeys, 1.0);
  return change;
}

/// Spill-over follows the routes, so the engine has to know of the new ones.
Result<model::Engine> engine_on(const Map& built, const model::Engine& engine) {
  auto config = std::make_shared<model::Config>(*engine.config());
  config->item_index.build(config->items);
  for (Place place = built.markets + config->places.size(); place < built.size(); ++place) {
    config->places.push_back({built.names[place]});
  }
  for (std::size_t index = config->routes.size(); index < built.routes.size(); ++index) {
    const Route& route = built.routes[index];
    config->routes.push_back({built.names[route.from], built.names[route.to], route.cost, route.one_way});
  }
  model::Engine changed = engine.clone();
  if (Result<void> done = changed.configure(std::move(config), engine.now()); !done) return done.error();
  return changed;
}

}  // namespace

Result<Shortcut> study_shortcut(const model::Engine& engine, const Map& map, const TravelCosts& costs,
                                const Proposal& proposal, const HaulQuery& query) {
  const Map built = with_proposals(map, {proposal});
  const TravelCosts new_costs = travel_costs(built);
  Shortcut shortcut{proposal.name(), compare_travel(costs, new_costs), structure_of(built)};

  std::vector<Trip> trips = trips_between(map.markets, new_costs);
  std::erase_if(trips, [&](const Trip& trip) { return within(costs[trip.from][trip.to], trip.cost); });
  if (trips.empty() || query.top == 0) return shortcut;
  const Result<model::Engine> changed = engine_on(built, engine);
  if (!changed) return changed.error();
  const Result<Hauls> hauls = find_hauls(*changed, std::move(trips), query);
  if (!hauls) return hauls.error();

  Hauler today(engine);
  for (const Haul& haul : hauls->best) {
    const Trip trip{haul.trip.from, haul.trip.to, costs[haul.trip.from][haul.trip.to]};
    shortcut.hauls.push_back({haul});
    if (trip.cost == model::infinity) continue;
    shortcut.hauls.back().before = Haul{haul.item, trip, today.best_load(haul.item, trip.from, trip.to)};
  }
  return shortcut;
}

}  // namespace ducat::lab::routes
