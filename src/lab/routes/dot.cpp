#include <set>

#include "lab/routes/survey.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::routes {
namespace {

constexpr const char* proposed_style = ", style=dashed, color=blue, fontcolor=blue";

/// Graphviz reads both backslash escapes and HTML entities in a label.
std::string dot_label(std::string_view raw) {
  std::string label = "label=\"";
  for (const char letter : model::printable(raw)) {
    if (letter == '"' || letter == '\\') label += '\\';
    label += letter;
    if (letter == '&') label += "amp;";
  }
  return label + '"';
}

std::string dot_edge(Place from, Place to, const std::string& attributes) {
  return model::text("  p", from, " -> p", to, " [", attributes, "];\n");
}

std::string dot_places(const Survey& survey, const Map& built) {
  std::set<Place> unserved;
  if (survey.coverage) {
    for (const Gap& gap : survey.coverage->any_market) unserved.insert(gap.place);
  }
  std::string out;
  for (Place place = 0; place < built.size(); ++place) {
    out += model::text("  p", place, " [", dot_label(built.names[place]),
                       place < built.markets ? ", shape=box" : "",
                       unserved.contains(place) ? ", style=filled, fillcolor=orange" : "",
                       place >= survey.map.size() ? proposed_style : "", "];\n");
  }
  return out;
}

std::string dot_routes(const Survey& survey, const Map& built) {
  const Structure& structure = survey.structure;
  const std::set<std::size_t> backbone(structure.backbone.routes.begin(), structure.backbone.routes.end());
  std::set<std::size_t> choking(structure.bridges.begin(), structure.bridges.end());
  for (const Cut& cut : structure.cuts) choking.insert(cut.routes.begin(), cut.routes.end());
  std::string out;
  for (std::size_t index = 0; index < built.routes.size(); ++index) {
    const Route& route = built.routes[index];
    out += dot_edge(route.from, route.to,
                    model::text(dot_label(model::text(route.cost)), route.one_way ? "" : ", dir=none",
                                backbone.contains(index) ? ", penwidth=3" : "",
                                choking.contains(index) ? ", color=red" : "",
                                index >= survey.map.routes.size() ? proposed_style : ""));
  }
  return out;
}

/// Only the best haul of each trip, to keep the picture legible.
std::string dot_hauls(const Survey& survey) {
  std::set<std::pair<Place, Place>> drawn;
  std::string out;
  for (const Haul& haul : survey.hauls.best) {
    if (!drawn.emplace(haul.trip.from, haul.trip.to).second) continue;
    out += dot_edge(haul.trip.from, haul.trip.to,
                    dot_label(model::text(survey.config->items[haul.item].name, " +", haul.profit())) +
                        ", style=dotted, color=darkgreen, fontcolor=darkgreen, constraint=false");
  }
  return out;
}

}  // namespace

std::string to_dot(const Survey& survey) {
  const Map built = with_proposals(survey.map, survey.questions.proposals);
  return "digraph routes {\n  rankdir=LR;\n  overlap=false;\n" + dot_places(survey, built) +
         dot_routes(survey, built) + dot_hauls(survey) + "}\n";
}

}  // namespace ducat::lab::routes
