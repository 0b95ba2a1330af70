// From the journal's rows to events with names.
#pragma once

#include <span>

#include "store/read/source.hpp"
#include "store/records.hpp"

namespace ducat::store {

/// Those events, in the same order, which may be up or down. The caller holds a snapshot.
std::vector<Event> describe_events(Source& source, std::span<const EventNumber> numbers);

/// A pin as one event for each of its items and markets, whose commands can be run.
std::vector<Event> split_pin(const Event& pin);

}  // namespace ducat::store
