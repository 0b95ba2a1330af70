// A simulation's results, for people and for scripts.
#pragma once

#include "cli/output/json.hpp"
#include "lab/simulate/study.hpp"

namespace ducat::cli {

/// Each table shows at most `top` rows.
void print_study(const lab::simulate::Study& study, std::size_t top);
/// Its lists are cut as those tables are.
Json study_json(const lab::simulate::Study& study, std::size_t top);
/// Every step of every series, as CSV or JSON Lines.
void print_series(const lab::simulate::Study& study, bool csv);

}  // namespace ducat::cli
