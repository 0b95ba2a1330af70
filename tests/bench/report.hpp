// Prints figures beside their goals.
#pragma once

#include <string_view>

#include "bench.hpp"

namespace bench {

void print_part(std::string_view name, const Figures& figures);
/// One object: each figure that has a goal, or null if it ran out of memory, and then `goals`.
void print_json(const Figures& figures);

}  // namespace bench
