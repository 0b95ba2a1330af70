// Weight tables as spreadsheets save them.
#pragma once

#include "lab/assign/assign.hpp"

namespace ducat::lab::assign {

/// Reads CSV files that name the same slots, and puts every table's slots in the order of the first.
Result<std::vector<WeightTable>> read_weight_tables(const std::vector<std::string>& paths);

/// The last option, if each of its weights is the sum of two or more above it, as in a spreadsheet's total
/// row.
std::optional<std::string> total_row(const WeightTable& table);

}  // namespace ducat::lab::assign
