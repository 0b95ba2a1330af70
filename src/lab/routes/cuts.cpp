// Minimum cuts, by maximum flows from one place to each other. Boost's stoer_wagner_min_cut would be the
// obvious call, but in 1.74 it never merges vertices, which that algorithm needs to be exact.
#include <algorithm>
#include <limits>
#include <map>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/boykov_kolmogorov_max_flow.hpp>

#include "lab/routes/map.hpp"

namespace ducat::lab::routes {
namespace {

using PipeId = boost::adjacency_list_traits<boost::vecS, boost::vecS, boost::directedS>::edge_descriptor;

struct Pipe {
  int capacity = 0;
  int residual = 0;
  PipeId reverse;
};

using Pipes = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Pipe>;

/// Vertices are positions in `island`.
Pipes pipes_of(const Map& map, const Places& island) {
  const auto position_of = [&](Place place) {
    return static_cast<std::size_t>(std::lower_bound(island.begin(), island.end(), place) - island.begin());
  };
  // Parallel routes share a pipe: with one each, Boost's flow colours the two sides wrongly.
  std::map<std::pair<Place, Place>, int> capacities;
  for (const Route& route : map.routes) {
    if (route.from == route.to || !std::binary_search(island.begin(), island.end(), route.from)) continue;
    ++capacities[std::minmax(route.from, route.to)];
  }
  Pipes pipes(island.size());
  for (const auto& [ends, capacity] : capacities) {
    const PipeId there =
        boost::add_edge(position_of(ends.first), position_of(ends.second), {capacity}, pipes).first;
    const PipeId back =
        boost::add_edge(position_of(ends.second), position_of(ends.first), {capacity}, pipes).first;
    pipes[there].reverse = back;
    pipes[back].reverse = there;
  }
  return pipes;
}

/// The places on one side of a minimum cut, by their index in the map.
std::vector<bool> side_of_cut(const Map& map, const Places& island) {
  Pipes pipes = pipes_of(map, island);
  std::vector<boost::default_color_type> colors(island.size());
  std::vector<bool> side(map.size());
  int fewest = std::numeric_limits<int>::max();
  for (std::size_t sink = 1; sink < island.size() && fewest > 1; ++sink) {
    const int flow = boost::boykov_kolmogorov_max_flow(
        pipes, boost::get(&Pipe::capacity, pipes), boost::get(&Pipe::residual, pipes),
        boost::get(&Pipe::reverse, pipes), colors.data(), boost::get(boost::vertex_index, pipes), 0, sink);
    if (flow >= fewest) continue;
    fewest = flow;
    for (std::size_t at = 0; at < island.size(); ++at) side[island[at]] = colors[at] == boost::black_color;
  }
  return side;
}

Cut cut_of(const Map& map, const Places& island) {
  const std::vector<bool> side = side_of_cut(map, island);
  Cut cut;
  for (std::size_t index = 0; index < map.routes.size(); ++index) {
    if (side[map.routes[index].from] != side[map.routes[index].to]) cut.routes.push_back(index);
  }
  const bool smaller =
      2 * static_cast<std::size_t>(std::count(side.begin(), side.end(), true)) < island.size();
  for (const Place place : island) {
    if (side[place] == smaller) cut.cuts_off.push_back(place);
  }
  return cut;
}

}  // namespace

std::vector<Cut> find_cuts(const Map& map, const std::vector<Places>& islands) {
  std::vector<Cut> cuts;
  for (const Places& island : islands) {
    if (island.size() > 1) cuts.push_back(cut_of(map, island));
  }
  return cuts;
}

}  // namespace ducat::lab::routes
