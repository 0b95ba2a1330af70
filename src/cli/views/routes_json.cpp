#include "cli/views/routes_output.hpp"

namespace ducat::cli {
namespace {

namespace routes = lab::routes;

class SurveyJson {
 public:
  explicit SurveyJson(const routes::Survey& survey) : survey_(survey), names_(survey.map.names) {}

  Json whole() const {
    const routes::Structure& structure = survey_.structure;
    Json json = Json::object();
    json.set("backbone_cost", structure.backbone.cost)
        .set("min_cut", structure.min_cut())
        .set("islands", of(structure.islands))
        .set("backbone", routes_at(structure.backbone.routes))
        .set("cuts", of(structure.cuts))
        .set("bridges", routes_at(structure.bridges))
        .set("no_return", routes_at(survey_.no_return))
        .set("hauls", of(survey_.hauls.best))
        .set("hauls_possible", survey_.hauls.possible)
        .set("hauls_tried", survey_.hauls.tried)
        .set("items_guarded", survey_.hauls.guarded);
    if (survey_.coverage) json.set("coverage", of(*survey_.coverage));
    if (!survey_.shortcuts.empty()) json.set("shortcuts", of(survey_.shortcuts));
    if (const auto& hubs = survey_.hubs) {
      json.set(
          "hubs",
          Json::object().set("alone", of(hubs->alone)).set("best", of(hubs->best)).set("exact", hubs->exact));
    }
    return json;
  }

 private:
  template <class Value>
  Json of(const std::vector<Value>& values) const {
    Json list = Json::array();
    for (const Value& value : values) list.push(of(value));
    return list;
  }

  Json of(routes::Place place) const { return names_[place]; }

  Json of(const routes::Trip& trip) const {
    return Json::object().set("from", of(trip.from)).set("to", of(trip.to)).set("cost", trip.cost);
  }

  Json routes_at(const routes::RouteList& indices) const {
    Json list = Json::array();
    for (const std::size_t index : indices) {
      const routes::Route& route = survey_.map.routes[index];
      list.push(of(routes::Trip{route.from, route.to, route.cost}).set("one_way", route.one_way));
    }
    return list;
  }

  Json of(const routes::Cut& cut) const {
    return Json::object().set("routes", routes_at(cut.routes)).set("cuts_off", of(cut.cuts_off));
  }

  Json of(const routes::Haul& haul) const {
    const model::ItemDef& item = survey_.config->items[haul.item];
    const Code refusal = haul.peak.next_refusal;
    return of(haul.trip)
        .set("item", item.name)
        .set("currency", item.currency)
        .set("quantity", haul.peak.quantity)
        .set("paid", haul.peak.outcome.paid)
        .set("received", haul.peak.outcome.received)
        .set("profit", haul.profit())
        .set("profit_per_cost", haul.profit_per_cost())
        .set("limited_by", refusal == Code::ok ? Json() : Json(to_string(refusal)));
  }

  Json of(const routes::Gap& gap) const {
    return Json::object()
        .set("place", of(gap.place))
        .set("nearest", gap.nearest ? of(*gap.nearest) : Json())
        .set("cost", gap.cost);
  }

  Json of(const routes::Crowding& pair) const {
    return Json::object()
        .set("markets", of(routes::Places{pair.first, pair.second}))
        .set("cost", pair.cost)
        .set("shared_items", pair.shared_items);
  }

  Json of(const routes::Cover& cover) const {
    return Json::object().set("places", of(cover.places)).set("smallest", cover.smallest);
  }

  Json of(const routes::Coverage& coverage) const {
    Json families = Json::object();
    for (const routes::FamilyGaps& family : coverage.families) families.set(family.family, of(family.gaps));
    return Json::object()
        .set("gaps", of(coverage.any_market))
        .set("family_gaps", families)
        .set("crowding", of(coverage.crowding))
        .set("cover", of(coverage.cover))
        .set("additions", of(coverage.additions));
  }

  Json of(const routes::Saving& saving) const { return of(saving.trip).set("cost_before", saving.before); }

  Json of(const routes::ChangedHaul& haul) const {
    return of(haul.after).set("before", haul.before ? of(*haul.before) : Json());
  }

  Json of(const routes::Shortcut& shortcut) const {
    return Json::object()
        .set("name", shortcut.name)
        .set("backbone_cost", shortcut.structure.backbone.cost)
        .set("min_cut", shortcut.structure.min_cut())
        .set("island_count", shortcut.structure.islands.size())
        .set("shortened", shortcut.travel.shortened)
        .set("connected", shortcut.travel.connected)
        .set("mean_cost_before", shortcut.travel.mean_before)
        .set("mean_cost", shortcut.travel.mean_after)
        .set("savings", of(shortcut.travel.largest))
        .set("hauls", of(shortcut.hauls));
  }

  static Json of(const routes::HubChoice& choice) {
    return Json::object()
        .set("hubs", choice.hubs)
        .set("backbone_cost", choice.backbone_cost)
        .set("island_count", choice.islands);
  }

  const routes::Survey& survey_;
  const std::vector<std::string>& names_;
};

}  // namespace

Json survey_json(const routes::Survey& survey) { return SurveyJson(survey).whole(); }

}  // namespace ducat::cli
