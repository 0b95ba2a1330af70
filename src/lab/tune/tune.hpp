// Searches an economy file's keys for values that meet the goals in a scenario.
#pragma once

#include "lab/tune/goals.hpp"

namespace ducat::lab::tune {

struct Effort {
  simulate::Seeds seeds;  ///< every trial plays these
  int check_seeds = 8;    ///< the ones that follow them, which only judge the result
  int trials = 150;
};

/// One goal over the seeds that check.
struct Standing {
  Reading average;
  int seeds_met = 0;
};

struct GoalResult {
  Standing before;
  Standing after;
  bool met_in_search = false;  ///< on average over the seeds that were tuned on
};

struct DialResult {
  std::optional<std::string> before;  ///< as written; none: the file left it out
  std::optional<std::string> after;   ///< none: unchanged
  bool at_end = false;                ///< of its range
};

struct Tuning {
  std::string toml;
  std::vector<GoalResult> goals;  ///< each list is in the goals file's order
  std::vector<DialResult> dials;
  int trials = 0;
  bool met = true;  ///< every goal, on average over the seeds that check
};

Result<Tuning> tune(simulate::Setup setup, const Goals& goals, const Effort& effort,
                    const simulate::KeepGoing& keep_going);

/// The economy with other values, or why the file would be refused.
Result<std::shared_ptr<const model::Config>> with_values(
    const model::Config& economy, const std::vector<std::pair<KeyPath, std::string>>& values);

}  // namespace ducat::lab::tune
