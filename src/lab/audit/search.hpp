// The search of a scene. It stops once it has used its allowance of work.
#pragma once

#include "lab/audit/plan.hpp"

namespace ducat::lab::audit {

/// A stake, in coins and goods, that many players could raise.
double modest_stake(const Scene& scene);

struct LoopSearch {
  /// One that gains, made as plain as it can be and then as profitable as a modest stake allows.
  std::optional<Plan> plan;
  bool cut_short = false;  ///< the allowance ran out first
};

/// `hints` are tried first. They must come from scenes with the same rules.
LoopSearch find_loop(const Scene& scene, std::int64_t allowance, std::optional<Money> budget,
                     const std::vector<Plan>& hints = {});

/// Exploit::methods for a plan that gains.
std::vector<std::string> methods_of(const Scene& scene, const Plan& plan);

}  // namespace ducat::lab::audit
