// An economy file, as a command takes it.
#pragma once

#include <memory>
#include <string>

#include "model/engine/engine.hpp"

namespace ducat::cli {

/// Prints the file's warnings to standard error. With any error it fails as `bad_config`, listing them all.
std::shared_ptr<const model::Config> load_economy(const std::string& path,
                                                  const model::Config* in_force = nullptr);

/// An engine in which nothing has happened yet, at the file's `start` or else at the present.
model::Engine start_engine(const std::shared_ptr<const model::Config>& config);

model::Time system_time();

}  // namespace ducat::cli
