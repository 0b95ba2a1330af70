// What a new economy file changes, and whether it is safe to take.
#pragma once

#include "model/spec/config.hpp"

namespace ducat::format {

/// What differs, one line each. Empty if they mean the same.
std::vector<std::string> describe_differences(const model::Config& before, const model::Config& after);
/// Those that an operator should hear of: state that is set aside, and base prices that move tenfold.
std::vector<std::string> describe_grave_differences(const model::Config& before, const model::Config& after);
/// The changes from `base` to `applied` that `edited`, which also began as `base`, does not touch.
std::vector<std::string> describe_undone(const model::Config& base, const model::Config& applied,
                                         const model::Config& edited);

/// Refuses a file or catalog that is the stored one cut off in mid-line, as a failed save or copy leaves it.
Result<void> check_not_cut_off(const model::ConfigSource& stored, const model::ConfigSource& file);
/// Refuses an economy that has lost all items, or whose sheet has lost all listings.
Result<void> check_not_emptied(const model::Config& stored, const model::Config& file);
/// Both of those. For where nobody has seen the differences.
Result<void> check_not_damaged(const model::Config& stored, const model::Config& file);

}  // namespace ducat::format
