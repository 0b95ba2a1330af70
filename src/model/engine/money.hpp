// The money outside the shops: flows, wallets, and the balance of each hour.
#pragma once

#include "model/engine/state.hpp"

namespace ducat::model {

/// Refuses a new source or signal past its limit, and a source with the name of a built-in one.
Result<void> check_room(const State& state, Kind kind, std::string_view name);
/// The ids have been checked.
Result<void> add_flow(State& state, Id source, Money amount, std::string_view currency, PlayerId player);
/// Counts a player's wallets as having come, or with a `sign` of -1 gone, under a built-in source.
void count_wallets(State& state, const PlayerRecord& player, std::string_view source, int sign);
/// Keeps the supply and journals the balance, if the clock is about to leave its hour.
void end_hour(State& state, Time until);

}  // namespace ducat::model
