// A vendor's window, as `ducat prices --vendor` shows it.
#pragma once

#include <span>

#include "cli/output/json.hpp"
#include "model/engine/engine.hpp"

namespace ducat::cli {

/// Their handles are the engine's ids.
Json wares_json(const model::Engine& engine, std::span<const Ware> wares);
void print_wares(const model::Engine& engine, std::span<const Ware> wares);

}  // namespace ducat::cli
