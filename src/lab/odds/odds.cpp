// Chances flow through the graph of tallies, once for each symbol. None is found by subtracting from 1,
// so a one-in-a-billion drop keeps all its digits.
#include "lab/odds/odds.hpp"

#include "lab/odds/tallies.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::odds {
namespace {

/// Some outcomes, as they bear on one symbol.
struct Share {
  double chance = 0;
  double with = 0;      ///< the part of `chance` that has the symbol
  double expected = 0;  ///< the sum of chance times count

  void add(const Share& other) {
    chance += other.chance;
    with += other.with;
    expected += other.expected;
  }
  Share followed_by(const Share& next) const {
    return {chance * next.chance, with * next.chance + (chance - with) * next.with,
            expected * next.chance + chance * next.expected};
  }
};

/// For each kind of die, a share for each group of faces.
using GroupShares = std::vector<std::vector<Share>>;

struct Sighting {
  std::size_t kind = 0;
  std::size_t group = 0;
  Share share;
};

Share passing_share(const TallyGraph& graph, const GroupShares& groups) {
  std::vector<Share> tallies{{1, 0, 0}};
  std::vector<Share> after;
  for (const TallyGraph::Layer& layer : graph.layers) {
    after.assign(layer.tallies, {});
    for (const TallyGraph::Step& step : layer.steps) {
      after[step.to].add(tallies[step.from].followed_by(groups[layer.kind][step.group]));
    }
    tallies.swap(after);
  }
  Share passing;
  for (std::size_t tally = 0; tally < tallies.size(); ++tally) {
    if (graph.passes[tally]) passing.add(tallies[tally]);
  }
  return passing;
}

}  // namespace

Result<Odds> exact_odds(const LootTable& table) {
  const Result<TallyGraph> graph = trace_tallies(table);
  if (!graph) return graph.error();
  if (graph->steps * table.symbols.size() > max_symbol_steps) {
    return model::failure(Code::too_large, "exact odds for '", table.name, "' need ", graph->steps,
                          " steps for each of ", table.symbols.size(), " symbols, which is more than ",
                          max_symbol_steps, " in all; use fewer dice, symbols or conditions");
  }
  GroupShares plain;
  std::vector<std::vector<Sighting>> sightings(table.symbols.size());
  for (std::size_t kind = 0; kind < table.dice.size(); ++kind) {
    plain.emplace_back(graph->groups[kind].adds.size());
    for (std::size_t index = 0; index < table.dice[kind].faces.size(); ++index) {
      const LootTable::Face& face = table.dice[kind].faces[index];
      const std::size_t group = graph->groups[kind].of_faces[index];
      plain[kind][group].chance += face.chance;
      for (const LootTable::Amount& amount : face.yield) {
        const double expected = face.chance * static_cast<double>(amount.count);
        sightings[amount.symbol].push_back({kind, group, {0, face.chance, expected}});
      }
    }
  }
  // A die's chances may add up to a hair more or less than 1, which must not show in a certainty.
  Odds odds{table.conditions.empty() ? 1 : std::min(1.0, passing_share(*graph, plain).chance)};
  for (std::size_t symbol = 0; symbol < table.symbols.size(); ++symbol) {
    GroupShares groups = plain;
    for (const Sighting& sighting : sightings[symbol])
      groups[sighting.kind][sighting.group].add(sighting.share);
    const Share passing = passing_share(*graph, groups);
    odds.symbols.push_back({table.symbols[symbol], std::min(passing.with, odds.chance), passing.expected});
  }
  return odds;
}

}  // namespace ducat::lab::odds
