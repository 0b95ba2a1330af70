// Weight tables as spreadsheets save them.
#pragma once

#include "lab/assign/assign.hpp"

namespace ducat::lab::assign {

/// Reads CSV files that name the same slots, and puts every table's slots in the order of the first.
Result<std::vector<WeightTable>> read_weight_tables(const std::vector<std::string>& paths);

}  // namespace ducat::lab::assign
