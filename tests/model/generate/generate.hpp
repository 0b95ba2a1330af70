// Random economies and histories. A seed always gives the same ones, and a failure prints them as files.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "events.hpp"
#include "generate/dice.hpp"

namespace ducat::model::test {

struct Flavor {
  enum class Guard : std::uint8_t { mixed, unstated, by_market, par, off };
  Guard guard = Guard::mixed;
  bool random_rules = true;
  bool operators = false;  ///< pins, freezes, resets and new configs
  bool extreme = false;    ///< numbers and leaps in time at the limits of what is allowed
  bool vendors = false;    ///< another kind of story: vendors, buy-backs and accounts
  bool money = false;      ///< and another: flows, trades between players, governors and gates
};

/// Economies of one `shape` have the same items, markets and kinds of rules, whatever their `numbers`.
std::string random_economy(std::uint64_t shape, std::uint64_t numbers, const Flavor& flavor);

struct Story {
  std::shared_ptr<const Config> config;
  std::vector<Command> events;

  /// The economy and the first events, as `ducat replay` reads them.
  std::string files(std::size_t event_count) const;
};

Story random_story(std::uint64_t seed, const Flavor& flavor, std::size_t length);
Story random_vendor_story(std::uint64_t seed, const Flavor& flavor, std::size_t length);
Story random_money_story(std::uint64_t seed, const Flavor& flavor, std::size_t length);

/// Calls `test` with the seeds from 1 to `count`, and stops at the first to fail a REQUIRE.
/// DUCAT_TEST_SEEDS=FIRST-LAST in the environment picks other seeds.
void for_seeds(std::uint64_t count, const std::function<void(std::uint64_t)>& test);

extern const std::vector<std::string> story_players;

}  // namespace ducat::model::test
