#include "lab/assign/flow.hpp"

#include <algorithm>
#include <cmath>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/filtered_graph.hpp>
#include <boost/graph/successive_shortest_path_nonnegative_weights.hpp>

namespace ducat::lab::assign {
namespace {

/// Boost keeps adding "infinity" to the potentials of vertices that it cannot reach, which would overflow a
/// signed type. Unsigned costs wrap instead, and every reduced cost still comes out right.
using Toll = model::UnsignedWide;

using ArcId = boost::adjacency_list_traits<boost::vecS, boost::vecS, boost::directedS>::edge_descriptor;

struct Arc {
  Toll cost = 0;
  std::size_t capacity = 0;
  std::size_t residual = 0;
  ArcId reverse;
};

using Network = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Arc>;

void add_arc(Network& network, std::size_t from, std::size_t to, std::size_t capacity, Toll cost = 0) {
  if (capacity == 0) return;
  const ArcId there = boost::add_edge(from, to, Arc{cost, capacity}, network).first;
  network[there].reverse = boost::add_edge(to, from, Arc{-cost, 0, 0, there}, network).first;
}

void send_cheapest_flow(Network& network, std::size_t source, std::size_t sink) {
  const auto index = boost::get(boost::vertex_index, network);
  std::vector<ArcId> arrivals(boost::num_vertices(network));
  std::vector<Toll> distances(arrivals.size());
  std::vector<Toll> potentials(arrivals.size());
  boost::successive_shortest_path_nonnegative_weights(
      network, source, sink, boost::get(&Arc::capacity, network), boost::get(&Arc::residual, network),
      boost::get(&Arc::cost, network), boost::get(&Arc::reverse, network), index, arrivals.data(),
      distances.data(), potentials.data());
}

}  // namespace

ScaledWeights::ScaledWeights(const WeightTable& table) {
  double largest = 0;
  for (const auto& row : table.weights)
    largest = std::max(largest, *std::max_element(row.begin(), row.end()));
  int exponent = 0;
  std::frexp(largest, &exponent);
  shift_ = bits - exponent;
  for (const auto& row : table.weights) {
    std::vector<Points>& scaled = points_.emplace_back();
    for (const double weight : row) scaled.push_back(static_cast<Points>(std::ldexp(weight, shift_)));
  }
}

Points ScaledWeights::total(const Choices& choices) const {
  Points sum = 0;
  for (std::size_t slot = 0; slot < choices.size(); ++slot) sum += at(choices[slot], slot);
  return sum;
}

double ScaledWeights::to_weight(Points points) const {
  return std::ldexp(static_cast<double>(points), -shift_);
}

Choices fill_slots(const WeightTable& table, std::size_t least, std::size_t most) {
  const std::size_t slots = table.slots.size();
  const std::size_t options = table.options.size();
  const std::size_t source = slots + options;
  const std::size_t spare = source + 1;  // uses beyond `least` pass through here, so they can be rationed
  const std::size_t sink = source + 2;
  const ScaledWeights weights(table);

  Network network(sink + 1);
  for (std::size_t slot = 0; slot < slots; ++slot) add_arc(network, source, slot, 1);
  for (std::size_t option = 0; option < options; ++option) {
    for (std::size_t slot = 0; slot < slots; ++slot) {
      if (table.weights[option][slot] == 0) continue;
      add_arc(network, slot, slots + option, 1,
              static_cast<Toll>(ScaledWeights::ceiling - weights.at(option, slot)));
    }
    add_arc(network, slots + option, sink, least);
    add_arc(network, slots + option, spare, most - least);
  }
  add_arc(network, spare, sink, slots - std::min(slots, least * options));
  send_cheapest_flow(network, source, sink);

  Choices choices(slots, unfilled);
  for (std::size_t slot = 0; slot < slots; ++slot) {
    for (const ArcId arc : boost::make_iterator_range(boost::out_edges(slot, network))) {
      if (network[arc].residual < network[arc].capacity) choices[slot] = boost::target(arc, network) - slots;
    }
  }
  return choices;
}

std::vector<std::size_t> count_uses(const WeightTable& table, const Choices& choices) {
  std::vector<std::size_t> uses(table.options.size());
  for (const std::size_t option : choices) {
    if (option != unfilled) ++uses[option];
  }
  return uses;
}

}  // namespace ducat::lab::assign
