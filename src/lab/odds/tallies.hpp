// Every way that a roll can go, die by die, as far as its conditions can tell them apart.
#pragma once

#include "lab/odds/loot_table.hpp"

namespace ducat::lab::odds {

/// A tally is the counts so far of the symbols that have conditions. A step adds one face to one tally.
constexpr std::size_t max_tallies = 200'000;  ///< after any one die
constexpr std::size_t max_steps = 5'000'000;
constexpr std::size_t max_conditions = 16;

struct TallyGraph {
  /// A die's faces, grouped by what they add to a tally.
  struct Groups {
    std::vector<Counts> adds;           ///< for each group, one count a condition
    std::vector<std::size_t> of_faces;  ///< each face's group
  };
  struct Step {
    std::uint32_t from = 0;  ///< a tally of the layer before; the first layer starts from the one empty tally
    std::uint32_t group = 0;
    std::uint32_t to = 0;
  };
  /// One die. Steps that break an `at_most` are left out.
  struct Layer {
    std::size_t kind = 0;  ///< an index into LootTable::dice
    std::size_t tallies = 0;
    std::vector<Step> steps;
  };

  std::vector<Groups> groups;  ///< one for each of LootTable::dice
  std::vector<Layer> layers;
  std::vector<bool> passes;  ///< for each tally of the last layer
  std::size_t steps = 0;
};

/// Refuses a table past the limits above.
Result<TallyGraph> trace_tallies(const LootTable& table);

}  // namespace ducat::lab::odds
