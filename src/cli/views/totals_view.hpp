// Players' gold to and from shops, as `player` and `top players` show it.
#pragma once

#include <vector>

#include "cli/output/json.hpp"
#include "store/records.hpp"

namespace ducat::cli {

Json totals_json(const std::vector<store::PlayerTotals>& all_totals);
void print_totals(const std::vector<store::PlayerTotals>& all_totals);

}  // namespace ducat::cli
