// Finding events by time and by player, without an index.
#pragma once

#include <functional>

#include "model/spec/journal.hpp"
#include "store/read/source.hpp"
#include "store/records.hpp"

namespace ducat::store {

/// Events from `first` to `last`; none if `last` is the smaller.
struct Stretch {
  EventNumber first = 1;
  EventNumber last = 0;
};

/// How many events one snapshot reads through.
constexpr EventNumber events_per_snapshot = 16'384;
/// Scanning this many events costs less than the look-ups that would narrow them down.
constexpr EventNumber short_scan_events = 100'000;

model::Time time_of_event(Connection& db, EventNumber event);

/// The stored events of a period. Times never go back, so it is a binary search.
Stretch events_within(Connection& db, const Head& head, const Period& period);

/// Follows a player's chain back from `latest` to `earliest`, and visits the rows of each event.
void walk_player(Source& source, model::PlayerId player, EventNumber latest, EventNumber earliest,
                 const std::function<void(EventNumber, const model::Batch&)>& visit);

/// The trades between players in which this one sold, in no order. They are in the buyer's chain only.
std::vector<EventNumber> sales_to_players(Source& source, model::PlayerId seller);

}  // namespace ducat::store
