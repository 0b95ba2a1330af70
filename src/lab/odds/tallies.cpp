#include "lab/odds/tallies.hpp"

#include <map>
#include <unordered_map>

#include <boost/container_hash/hash.hpp>

#include "model/base/text.hpp"

namespace ducat::lab::odds {
namespace {

using Conditions = std::vector<LootTable::Condition>;

TallyGraph::Groups group_faces(const LootTable::Dice& dice, const Conditions& conditions) {
  TallyGraph::Groups groups;
  std::map<Counts, std::size_t> known;
  for (const LootTable::Face& face : dice.faces) {
    Counts adds(conditions.size());
    for (const LootTable::Amount& amount : face.yield) {
      for (std::size_t index = 0; index < conditions.size(); ++index) {
        if (conditions[index].symbol == amount.symbol) adds[index] = amount.count;
      }
    }
    const auto [entry, is_new] = known.emplace(adds, known.size());
    if (is_new) groups.adds.push_back(adds);
    groups.of_faces.push_back(entry->second);
  }
  return groups;
}

/// False if the sum breaks an `at_most`, which no later die can mend.
bool add_to_tally(Counts& tally, const Counts& adds, const Conditions& conditions) {
  for (std::size_t index = 0; index < tally.size(); ++index) {
    const LootTable::Condition& condition = conditions[index];
    tally[index] += adds[index];
    if (tally[index] > condition.at_most) return false;
    // Without an upper bound, all counts that are enough are alike.
    if (condition.at_most == LootTable::Condition::unlimited) {
      tally[index] = std::min(tally[index], condition.at_least);
    }
  }
  return true;
}

/// Replaces `tallies` with those after one more die. Stops early once they are too many.
std::vector<TallyGraph::Step> roll_one_die(std::vector<Counts>& tallies, const TallyGraph::Groups& groups,
                                           const Conditions& conditions) {
  std::vector<TallyGraph::Step> steps;
  std::unordered_map<Counts, std::uint32_t, boost::hash<Counts>> known;
  std::vector<Counts> after;
  Counts sum;
  for (std::uint32_t from = 0; from < tallies.size() && after.size() <= max_tallies; ++from) {
    for (std::uint32_t group = 0; group < groups.adds.size(); ++group) {
      sum = tallies[from];
      if (!add_to_tally(sum, groups.adds[group], conditions)) continue;
      const auto [entry, is_new] = known.try_emplace(sum, static_cast<std::uint32_t>(after.size()));
      if (is_new) after.push_back(sum);
      steps.push_back({from, group, entry->second});
    }
  }
  tallies = std::move(after);
  return steps;
}

bool has_enough(const Counts& tally, const Conditions& conditions) {
  return std::equal(tally.begin(), tally.end(), conditions.begin(),
                    [](std::int64_t count, const auto& condition) { return count >= condition.at_least; });
}

Error too_intricate(const LootTable& table, std::size_t limit, const char* what) {
  return model::failure(Code::too_large, "exact odds for '", table.name, "' need more than ", limit, what,
                        "; use fewer dice, or fewer or smaller conditions");
}

}  // namespace

Result<TallyGraph> trace_tallies(const LootTable& table) {
  if (table.conditions.size() > max_conditions) {
    return model::failure(Code::too_large, "'", table.name, "' has conditions on ", table.conditions.size(),
                          " symbols; exact odds allow ", max_conditions);
  }
  TallyGraph graph;
  std::vector<Counts> tallies{Counts(table.conditions.size())};
  for (std::size_t kind = 0; kind < table.dice.size(); ++kind) {
    const auto& groups = graph.groups.emplace_back(group_faces(table.dice[kind], table.conditions));
    for (std::int64_t die = 0; die < table.dice[kind].count; ++die) {
      graph.steps += tallies.size() * groups.adds.size();
      if (graph.steps > max_steps) return too_intricate(table, max_steps, " steps");
      std::vector<TallyGraph::Step> steps = roll_one_die(tallies, groups, table.conditions);
      if (tallies.size() > max_tallies) return too_intricate(table, max_tallies, " tallies");
      graph.layers.push_back({kind, tallies.size(), std::move(steps)});
    }
  }
  for (const Counts& tally : tallies) graph.passes.push_back(has_enough(tally, table.conditions));
  return graph;
}

}  // namespace ducat::lab::odds
