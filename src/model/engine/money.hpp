// The money outside the shops: flows, wallets, and the balance of each hour.
#pragma once

#include "model/engine/state.hpp"

namespace ducat::model {

/// Refuses a new source or signal past its limit, and a source with the name of a built-in one.
Result<void> check_room(const State& state, Kind kind, std::string_view name);
/// The ids have been checked.
Result<void> add_flow(State& state, Id source, Money amount, std::string_view currency, PlayerId player);
/// Counts as `first_seen` the wallets that these rows import, or set for the first time. Call it before the
/// `changes` are made.
void count_first_wallets(State& state, const PlayerRecord& player, std::span<const EventRow> rows,
                         std::span<const StatValue> changes);
void count_forgotten_wallets(State& state, const PlayerRecord& player);
/// Where the config in force has a wallet in another stat than `old` had, the difference is `first_seen`.
void count_moved_wallets(State& state, const CompiledConfig& old);
/// Keeps the supply and journals the balance, if the clock is about to leave its hour.
void end_hour(State& state, Time until);

}  // namespace ducat::model
