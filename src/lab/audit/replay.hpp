// Checks a witness as `ducat replay` would, with books of its own.
#pragma once

#include "lab/audit/audit.hpp"
#include "model/engine/engine.hpp"

namespace ducat::lab::audit {

/// What a loop does that is no event.
struct Crafting {
  model::Yield net;
  Money fees = 0;
};

/// Runs the events at whatever prices the engine asks. Returns the profit, or none if an event is refused,
/// the coins are not all in one currency, or the players end with less of anything.
std::optional<Money> replay(model::Engine& engine, const std::vector<Step>& witness,
                            const Crafting& crafting);

/// The witness with two items exchanged.
std::vector<Step> exchanged(std::vector<Step> witness, const std::string& one, const std::string& other);

}  // namespace ducat::lab::audit
