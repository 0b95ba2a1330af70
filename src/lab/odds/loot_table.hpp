// A loot table with its names resolved, and seeded draws from it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "model/spec/config.hpp"

namespace ducat::lab::odds {

constexpr std::int64_t max_dice = 10'000;  ///< in one roll
/// Of one symbol on one face. With `max_dice`, every sum fits.
constexpr std::int64_t max_face_count = 100'000'000'000'000;

/// How many of each of LootTable::symbols.
using Counts = std::vector<std::int64_t>;

struct LootTable {
  struct Amount {
    std::size_t symbol = 0;
    std::int64_t count = 0;
  };
  struct Face {
    std::vector<Amount> yield;
    double chance = 0;      ///< above 0: faces that never show are left out
    double cumulative = 0;  ///< the chance of this face or an earlier one
  };
  struct Dice {
    std::int64_t count = 0;
    std::vector<Face> faces;
  };
  struct Condition {
    static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();
    std::size_t symbol = 0;
    std::int64_t at_least = 0;
    std::int64_t at_most = unlimited;
  };

  std::string name;
  std::vector<std::string> symbols;  ///< sorted: every item or symbol on the dice or in the conditions
  std::vector<Dice> dice;
  std::vector<Condition> conditions;  ///< at most one a symbol

  /// Rolls once into `yield`, which is all zeros if the roll fails its conditions. Returns whether it passed.
  /// The generator gives 64 random bits a call, as std::mt19937_64 does. It is called once a die, and no
  /// standard distribution is used, so a seed gives the same rolls with every compiler.
  template <class Generator>
  bool draw(Generator& generator, Counts& yield) const {
    static_assert(Generator::min() == 0 && Generator::max() == std::numeric_limits<std::uint64_t>::max());
    yield.assign(symbols.size(), 0);
    for (const Dice& kind : dice) {
      for (std::int64_t die = 0; die < kind.count; ++die) {
        const double point = static_cast<double>(generator() >> 11) * 0x1p-53;
        // The last face takes whatever rounding has left.
        const auto shown = std::partition_point(kind.faces.begin(), kind.faces.end() - 1,
                                                [&](const Face& face) { return face.cumulative <= point; });
        for (const Amount& amount : shown->yield) yield[amount.symbol] += amount.count;
      }
    }
    const bool passed = std::all_of(conditions.begin(), conditions.end(), [&](const Condition& condition) {
      return condition.at_least <= yield[condition.symbol] && yield[condition.symbol] <= condition.at_most;
    });
    if (!passed) yield.assign(symbols.size(), 0);
    return passed;
  }
};

/// `loot` rolls dice of `config`. Refuses a table past the limits above.
Result<LootTable> make_loot_table(const model::Config& config, const model::LootDef& loot);

}  // namespace ducat::lab::odds
