// What a design tool checks before it does work whose result goes to a file.
#pragma once

#include <memory>

#include "cli/base/arguments.hpp"
#include "model/spec/config.hpp"

namespace ducat::cli {

using Economies = std::vector<std::shared_ptr<const model::Config>>;

/// What becomes of a file that is there already, and is neither an input nor a database.
enum class Replace : std::uint8_t { with_force, freely };

/// Fails if `path` is one of the command's inputs, the catalog of one of its `economies`, or part of a
/// database; if it may not be replaced; or if it could not be written. Call it before any database is opened.
void check_output(const Arguments& arguments, const std::string& path, const Economies& economies,
                  Replace replace = Replace::with_force);

}  // namespace ducat::cli
