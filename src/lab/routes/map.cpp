#include "lab/routes/map.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/biconnected_components.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/kruskal_min_spanning_tree.hpp>

#include "model/base/text.hpp"

namespace ducat::lab::routes {
namespace {

struct Link {
  double cost = 0;
  std::size_t route = 0;
  std::size_t block = 0;
};

using LinkGraph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property, Link>;

LinkGraph links_of(const Map& map) {
  LinkGraph graph(map.size());
  for (std::size_t index = 0; index < map.routes.size(); ++index) {
    const Route& route = map.routes[index];
    if (route.from != route.to) boost::add_edge(route.from, route.to, Link{route.cost, index}, graph);
  }
  return graph;
}

}  // namespace

Result<Map> map_of(const model::Config& config) {
  Map map;
  map.markets = config.markets.size();
  for (const auto& market : config.markets) map.names.push_back(market.name);
  for (const auto& place : config.places) map.names.push_back(place.name);
  if (map.size() > max_places || config.routes.size() > max_routes) {
    return model::failure(Code::too_large, "the map has ", map.size(), " places and ", config.routes.size(),
                          " routes; the most that can be studied are ", max_places, " and ", max_routes);
  }
  map.routes = model::numbered_routes(config);
  return map;
}

RouteList routes_of_no_return(const Map& map, const TravelCosts& costs) {
  RouteList found;
  for (std::size_t index = 0; index < map.routes.size(); ++index) {
    if (costs[map.routes[index].to][map.routes[index].from] == model::infinity) found.push_back(index);
  }
  return found;
}

std::vector<Places> find_islands(const Map& map) {
  std::vector<std::size_t> island_of(map.size());
  std::vector<Places> islands(boost::connected_components(links_of(map), island_of.data()));
  for (Place place = 0; place < map.size(); ++place) islands[island_of[place]].push_back(place);
  return islands;
}

Backbone find_backbone(const Map& map) {
  const auto graph = links_of(map);
  std::vector<LinkGraph::edge_descriptor> edges;
  boost::kruskal_minimum_spanning_tree(graph, std::back_inserter(edges),
                                       boost::weight_map(boost::get(&Link::cost, graph)));
  Backbone backbone;
  for (const auto& edge : edges) {
    backbone.routes.push_back(graph[edge].route);
    backbone.cost += graph[edge].cost;
  }
  std::sort(backbone.routes.begin(), backbone.routes.end());
  return backbone;
}

RouteList find_bridges(const Map& map) {
  // Boost's search expects no parallel edges, so each pair of places gets one.
  std::map<std::pair<Place, Place>, RouteList> between;
  for (std::size_t index = 0; index < map.routes.size(); ++index) {
    const Route& route = map.routes[index];
    if (route.from != route.to) between[std::minmax(route.from, route.to)].push_back(index);
  }
  LinkGraph graph(map.size());
  for (const auto& [ends, routes] : between) boost::add_edge(ends.first, ends.second, graph);

  std::vector<RouteList> blocks(boost::biconnected_components(graph, boost::get(&Link::block, graph)));
  for (const auto& edge : boost::make_iterator_range(boost::edges(graph))) {
    const RouteList& routes = between[std::minmax(boost::source(edge, graph), boost::target(edge, graph))];
    RouteList& block = blocks[graph[edge].block];
    block.insert(block.end(), routes.begin(), routes.end());
  }
  RouteList bridges;
  for (const RouteList& block : blocks) {
    if (block.size() == 1) bridges.push_back(block[0]);
  }
  std::sort(bridges.begin(), bridges.end());
  return bridges;
}

Structure structure_of(const Map& map) {
  Structure structure;
  structure.islands = find_islands(map);
  structure.backbone = find_backbone(map);
  structure.cuts = find_cuts(map, structure.islands);
  structure.bridges = find_bridges(map);
  return structure;
}

}  // namespace ducat::lab::routes
