// What a server does with its economy file, given what its database holds.
#pragma once

#include "model/engine/engine.hpp"
#include "runtime/reporter.hpp"

namespace ducat::runtime {

/// Applies `file` if it has been edited since `own`, the file as the database last saw it. It refuses one
/// that is damaged, or that would undo an operator's change.
Result<void> follow_own_file(model::Engine& engine, const std::shared_ptr<const model::Config>& file,
                             const std::optional<model::ConfigSource>& own, Reporter& reporter);

/// Alerts if the change is a grave one.
void alert_of_change(const model::Config& before, const model::Config& after, model::Time now,
                     Reporter& reporter);

/// For a new economy, so that players cannot work out its random prices.
std::uint64_t draw_secret();

}  // namespace ducat::runtime
