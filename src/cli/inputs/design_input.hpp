// The economy that a design tool studies: a file, with or without a database's history behind it.
#pragma once

#include "cli/base/command.hpp"
#include "model/engine/engine.hpp"

namespace ducat::cli {

/// ECONOMY and `--db`, followed by the command's `own` parameters.
std::vector<Parameter> design_parameters(const std::vector<Parameter>& own);

/// With `--db`, the stored economy as it would be if the file were applied to it. Nothing is written.
model::Engine design_engine(const Arguments& arguments);

/// The index in `config.markets` of `--market`, if that was given. Fails if there is no such market.
std::optional<std::size_t> design_market(const Arguments& arguments, const model::Config& config);

}  // namespace ducat::cli
