// The two searches of a scene. Each stops once it has used its allowance of work.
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

/// How far the guard must hold a price from where it would be, to count as a pin.
constexpr double least_pin_shift = 0.1;

/// The cheapest plan for one player that leaves such a pin. The scene's deal must be a resale in one market.
std::optional<GuardPin> find_pin(const Scene& scene, std::int64_t allowance, std::optional<Money> budget);

/// Whether the guard holds a stranger's price as the pin says.
bool shows_pin(const model::Engine& engine, const GuardPin& pin);

/// Exploit::methods for a plan that gains.
std::vector<std::string> methods_of(const Scene& scene, const Plan& plan);

}  // namespace ducat::lab::audit
