// The checks on events that do not depend on what came before them.
#pragma once

#include "model/catalog/compiled_config.hpp"
#include "model/spec/command.hpp"

namespace ducat::model {

/// Those that belong to one type alone.
Result<void> check_values(const CompiledConfig& compiled, const Command& command);
Result<void> check_pinned_price(double price);

}  // namespace ducat::model
