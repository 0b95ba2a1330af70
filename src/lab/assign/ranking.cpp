// The next best assignments, by Murty's partition: all others differ from a known one first at slot 0, or
// first at slot 1, and so on. The best of each such part is one shortest cycle of swaps away.
#include <algorithm>
#include <map>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/bellman_ford_shortest_paths.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>

#include "lab/assign/flow.hpp"

namespace ducat::lab::assign {
namespace {

/// The best of the assignments that keep `choices` before `first_free`, and have none of `banned` there.
struct Part {
  Choices choices;
  std::size_t first_free = 0;
  std::vector<std::size_t> banned;
};

struct Swap {
  Points loss = 0;
};

/// Slots, then options, then one vertex through which an option's number of uses changes. An edge from a
/// slot takes an option, and one to a slot gives its option up.
using Swaps = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Swap>;

Swaps swaps_within(const Part& part, const WeightTable& table, const ScaledWeights& weights) {
  const std::size_t slots = table.slots.size();
  const std::size_t pool = slots + table.options.size();
  const std::vector<std::size_t> uses = count_uses(table, part.choices);
  Swaps swaps(pool + 1);
  for (std::size_t option = 0; option < table.options.size(); ++option) {
    const bool banned = std::find(part.banned.begin(), part.banned.end(), option) != part.banned.end();
    for (std::size_t slot = part.first_free + (banned ? 1 : 0); slot < slots; ++slot) {
      if (part.choices[slot] == option) {
        boost::add_edge(slots + option, slot, Swap{weights.at(option, slot)}, swaps);
      } else if (table.weights[option][slot] > 0) {
        boost::add_edge(slot, slots + option, Swap{-weights.at(option, slot)}, swaps);
      }
    }
    if (uses[option] < table.max_uses) boost::add_edge(slots + option, pool, swaps);
    if (uses[option] > table.min_uses) boost::add_edge(pool, slots + option, swaps);
  }
  return swaps;
}

/// Johnson's reweighting. No cycle is a gain, since the part's assignment is its best.
void remove_negative_losses(Swaps& swaps) {
  std::vector<Points> potentials(boost::num_vertices(swaps));
  boost::bellman_ford_shortest_paths(swaps, potentials.size(), boost::get(&Swap::loss, swaps),
                                     boost::dummy_property_map(), potentials.data(), std::plus<Points>(),
                                     std::less<Points>(), boost::default_bellman_visitor());
  for (const auto& edge : boost::make_iterator_range(boost::edges(swaps))) {
    swaps[edge].loss += potentials[boost::source(edge, swaps)] - potentials[boost::target(edge, swaps)];
  }
}

/// The best choices in which `slot` has another option, if there are any.
std::optional<Choices> best_without(const Swaps& swaps, Choices choices, std::size_t slot) {
  const std::size_t slots = choices.size();
  std::vector<std::size_t> previous(boost::num_vertices(swaps));
  boost::dijkstra_shortest_paths_no_color_map(
      swaps, slot, boost::weight_map(boost::get(&Swap::loss, swaps)).predecessor_map(previous.data()));
  std::size_t at = slots + choices[slot];
  if (previous[at] == at) return std::nullopt;
  for (; at != slot; at = previous[at]) {
    if (previous[at] < slots) choices[previous[at]] = at - slots;
  }
  return choices;
}

using Parts = std::multimap<Points, Part, std::greater<>>;

/// Adds the parts that hold the rest of this one's assignments.
void split(const Part& part, const WeightTable& table, const ScaledWeights& weights, Parts& parts) {
  Swaps swaps = swaps_within(part, table, weights);
  remove_negative_losses(swaps);
  for (std::size_t slot = part.first_free; slot < table.slots.size(); ++slot) {
    if (std::optional<Choices> choices = best_without(swaps, part.choices, slot)) {
      const Points total = weights.total(*choices);
      Part next{std::move(*choices), slot};
      if (slot == part.first_free) next.banned = part.banned;
      next.banned.push_back(part.choices[slot]);
      parts.emplace(total, std::move(next));
    }
    boost::clear_out_edges(slot, swaps);  // in later parts it keeps its option
  }
}

}  // namespace

std::vector<Assignment> best_assignments(const WeightTable& table, std::size_t count) {
  if (table.min_uses * table.options.size() > table.slots.size()) return {};
  const Choices best = fill_slots(table, table.min_uses, table.max_uses);
  if (std::find(best.begin(), best.end(), unfilled) != best.end()) return {};

  const ScaledWeights weights(table);
  std::vector<Assignment> found;
  Parts parts;
  parts.emplace(weights.total(best), Part{best});
  while (found.size() < count && !parts.empty()) {
    const auto next = parts.extract(parts.begin());
    found.push_back({next.mapped().choices, weights.to_weight(next.key())});
    if (found.size() < count) split(next.mapped(), table, weights, parts);
    while (parts.size() > count - found.size()) parts.erase(std::prev(parts.end()));
  }
  return found;
}

}  // namespace ducat::lab::assign
