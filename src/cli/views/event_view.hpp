// Events, as people and scripts see them.
#pragma once

#include <string>
#include <vector>

#include "cli/inputs/database_input.hpp"
#include "cli/output/json.hpp"

namespace ducat::cli {

/// What happened in a few words, without the type, the time or the player: "3 × potion in port".
std::string event_details(const model::Command& command);
/// The same, with what only the journal knows: the total, a pin's prices, who did it and why.
std::string event_details(const store::Event& event);
/// As "potion buy 90, potion sell 30".
std::string pinned_prices(const store::Event& pin);
Json event_json(const store::Event& event);

/// As "potion", "the family potions in port" or "everything".
std::string target_text(const Target& target);

/// --type, --player, --item and --market, and what they say.
std::vector<Parameter> event_filter_options();
store::EventFilter event_filter_asked(store::Reader& reader, const Arguments& arguments);
/// The last `filter.limit` that match, oldest first.
std::vector<store::Event> latest_events(store::Reader& reader, store::EventFilter filter);

/// One line each, as JSON or in columns that do not depend on the other lines.
void print_events(const std::vector<store::Event>& events, bool json);

}  // namespace ducat::cli
