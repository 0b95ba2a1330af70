#include <algorithm>
#include <cmath>
#include <set>

#include "lab/routes/shortcuts.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::routes {
namespace {

Result<void> check_proposed_route(const Proposal& proposal, const model::RouteDef& route,
                                  const std::set<std::string>& places) {
  const auto refuse = [&](Code code, const auto&... parts) {
    return model::failure(code, proposal.hub.empty() ? "teleporter " : "hub ", proposal.name(), ": ",
                          parts...);
  };
  for (const std::string& end : {route.from, route.to}) {
    if (!places.contains(end)) return refuse(Code::unknown_market, "no market or place is named '", end, "'");
  }
  if (route.from == route.to) return refuse(Code::bad_argument, "a route must join two different places");
  if (!std::isfinite(route.cost) || route.cost < 0) {
    return refuse(Code::bad_argument, "a cost must be 0 or more, not ", route.cost);
  }
  return {};
}

bool is_better_choice(const HubChoice& a, const HubChoice& b) {
  if (a.islands != b.islands) return a.islands < b.islands;
  if (!within(a.backbone_cost, b.backbone_cost)) return false;
  return !within(b.backbone_cost, a.backbone_cost) || a.hubs.size() < b.hubs.size();
}

class HubSearch {
 public:
  HubSearch(const Map& map, const std::vector<Proposal>& proposals) : tree_{map.names, map.markets} {
    // A route that is off the backbone stays off it when more are added.
    for (const std::size_t route : find_backbone(map).routes) tree_.routes.push_back(map.routes[route]);
    for (const Proposal& proposal : proposals) {
      if (!proposal.hub.empty()) hubs_.push_back(proposal);
    }
  }

  HubRanking run() const {
    HubRanking ranking;
    for (std::size_t hub = 0; hub < hubs_.size(); ++hub) ranking.alone.push_back(build(only(hub)));
    std::stable_sort(ranking.alone.begin(), ranking.alone.end(), [](const HubChoice& a, const HubChoice& b) {
      return std::pair(a.islands, a.backbone_cost) < std::pair(b.islands, b.backbone_cost);
    });
    ranking.exact = hubs_.size() <= exact_hubs;
    ranking.best = ranking.exact ? best_of_all() : best_by_steps();
    return ranking;
  }

 private:
  /// One bit a hub.
  using HubSet = std::uint64_t;
  static_assert(max_proposals <= 64);
  static HubSet only(std::size_t hub) { return HubSet{1} << hub; }

  HubChoice build(HubSet set) const {
    HubChoice choice;
    std::vector<Proposal> built;
    for (std::size_t hub = 0; hub < hubs_.size(); ++hub) {
      if ((set & only(hub)) == 0) continue;
      built.push_back(hubs_[hub]);
      choice.hubs.push_back(hubs_[hub].hub);
    }
    const Map map = with_proposals(tree_, built);
    const Backbone backbone = find_backbone(map);
    choice.islands = map.size() - backbone.routes.size();
    choice.backbone_cost = backbone.cost;
    return choice;
  }

  HubChoice best_of_all() const {
    HubChoice best = build(0);
    for (HubSet set = 1; set < only(hubs_.size()); ++set) {
      HubChoice choice = build(set);
      if (is_better_choice(choice, best)) best = std::move(choice);
    }
    return best;
  }

  /// Adds or drops the one hub that helps most, until none does.
  HubChoice best_by_steps() const {
    HubChoice best = build(0);
    HubSet best_set = 0;
    for (std::size_t step = 0; step < 2 * hubs_.size(); ++step) {
      const HubSet from = best_set;
      for (std::size_t hub = 0; hub < hubs_.size(); ++hub) {
        HubChoice choice = build(from ^ only(hub));
        if (!is_better_choice(choice, best)) continue;
        best = std::move(choice);
        best_set = from ^ only(hub);
      }
      if (best_set == from) break;
    }
    return best;
  }

  Map tree_;
  std::vector<Proposal> hubs_;
};

}  // namespace

std::string Proposal::name() const {
  if (!hub.empty()) return hub;
  const model::RouteDef& route = routes.at(0);
  return model::text(route.from, route.one_way ? " -> " : " <-> ", route.to);
}

Result<void> check_proposals(const Map& map, const std::vector<Proposal>& proposals) {
  if (proposals.size() > max_proposals) {
    return model::failure(Code::too_large, proposals.size(), " teleporters and hubs are more than the ",
                          max_proposals, " that can be studied at once");
  }
  const std::set<std::string> places(map.names.begin(), map.names.end());
  std::set<std::string> with_hubs = places;
  for (const Proposal& proposal : proposals) {
    if (!proposal.hub.empty() && !with_hubs.insert(proposal.hub).second) {
      return model::failure(Code::bad_argument, "hub ", proposal.hub, ": that name is taken");
    }
  }
  for (const Proposal& proposal : proposals) {
    for (const model::RouteDef& route : proposal.routes) {
      Result<void> checked = check_proposed_route(proposal, route, proposal.hub.empty() ? places : with_hubs);
      if (!checked) return checked;
    }
  }
  return {};
}

Map with_proposals(Map map, const std::vector<Proposal>& proposals) {
  for (const Proposal& proposal : proposals) {
    if (!proposal.hub.empty()) map.names.push_back(proposal.hub);
  }
  const auto place_named = [&](const std::string& name) {
    return static_cast<Place>(std::find(map.names.begin(), map.names.end(), name) - map.names.begin());
  };
  for (const Proposal& proposal : proposals) {
    for (const model::RouteDef& route : proposal.routes) {
      const Place to = place_named(route.to);
      if (to < map.size()) map.routes.push_back({place_named(route.from), to, route.cost, route.one_way});
    }
  }
  return map;
}

HubRanking rank_hubs(const Map& map, const std::vector<Proposal>& proposals) {
  return HubSearch(map, proposals).run();
}

}  // namespace ducat::lab::routes
