// Checks a witness as `ducat replay` would, with books of its own.
#pragma once

#include "lab/audit/audit.hpp"
#include "model/engine/engine.hpp"

namespace ducat::lab::audit {

/// What a loop does that is no event.
struct Crafting {
  model::Yield net;
  Purse fees;
};

/// Runs the events at whatever prices the engine asks. Returns the profit in each currency, or none if an
/// event is refused or the players end with less of any goods.
std::optional<Purse> replay(model::Engine& engine, const std::vector<Step>& witness,
                            const Crafting& crafting);

/// The witness with two items exchanged.
std::vector<Step> exchanged(std::vector<Step> witness, const std::string& one, const std::string& other);

}  // namespace ducat::lab::audit
