#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "cli/views/routes_output.hpp"

namespace ducat::cli {
namespace {

namespace routes = lab::routes;

class SurveyText {
 public:
  explicit SurveyText(const routes::Survey& survey) : survey_(survey), names_(survey.map.names) {}

  void print() const {
    print_line(count(survey_.map.markets, "market"), ", ",
               count(names_.size() - survey_.map.markets, "other place"), ", ",
               count(survey_.map.routes.size(), "route"), ".");
    print_islands();
    if (survey_.questions.hauls.top > 0) print_hauls();
    print_backbone();
    print_choke_points();
    if (survey_.coverage) print_coverage(*survey_.coverage);
    for (const routes::Shortcut& shortcut : survey_.shortcuts) print_shortcut(shortcut);
    if (survey_.hubs) print_hubs(*survey_.hubs);
  }

 private:
  static constexpr std::size_t most_listed = 20;

  static std::string count(std::size_t number, std::string_view noun) {
    return counted(static_cast<std::int64_t>(number), noun);
  }
  static std::string cost(double value) { return value == model::infinity ? "no way" : decimal(value, 4); }

  template <class... Parts>
  static void heading(const Parts&... parts) {
    write_out("\n");
    print_line(parts...);
  }

  template <class Value, class Write>
  static std::string list(const std::vector<Value>& values, const Write& write) {
    std::string text;
    for (std::size_t index = 0; index < std::min(values.size(), most_listed); ++index) {
      text += model::text(index == 0 ? "" : ", ", write(values[index]));
    }
    if (values.size() > most_listed) text += model::text(" and ", values.size() - most_listed, " more");
    return values.empty() ? "none" : text;
  }

  std::string places(const routes::Places& places) const {
    return list(places, [&](routes::Place place) { return names_[place]; });
  }

  std::string routes_at(const routes::RouteList& indices) const {
    return list(indices, [&](std::size_t index) {
      const routes::Route& route = survey_.map.routes[index];
      return model::text(names_[route.from], route.one_way ? " -> " : " <-> ", names_[route.to], " (",
                         cost(route.cost), ")");
    });
  }

  std::string gaps(const std::vector<routes::Gap>& gaps) const {
    return list(gaps, [&](const routes::Gap& gap) {
      return model::text(names_[gap.place], " (", cost(gap.cost),
                         gap.nearest ? " to " + names_[*gap.nearest] : "", ")");
    });
  }

  static Table haul_table() {
    return Table({"item", "from", "to", ">quantity", ">profit", ">route cost", ">profit per cost", ">before",
                  "limited by"});
  }

  static std::string rate(const routes::Haul& haul) {
    return haul.trip.cost == 0 ? "free" : decimal(haul.profit_per_cost());
  }

  void add_haul(Table& table, const routes::Haul& haul, const std::string& before = {}) const {
    const model::ItemDef& item = survey_.config->items[haul.item];
    const Code refusal = haul.peak.next_refusal;
    const char* limit = refusal == Code::limit_reached ? "stock or limit" : "order size";
    table.add({item.name, names_[haul.trip.from], names_[haul.trip.to], grouped(haul.peak.quantity),
               grouped(haul.profit()) + " " + item.currency, cost(haul.trip.cost), rate(haul), before,
               refusal == Code::ok ? "" : limit});
  }

  void print_islands() const {
    const auto& islands = survey_.structure.islands;
    if (islands.size() > 1) {
      heading("The map is in ", islands.size(), " islands");
      for (const routes::Places& island : islands) print_line("  ", places(island));
    }
    if (!survey_.no_return.empty()) heading("No way leads back from: ", routes_at(survey_.no_return));
  }

  void print_hauls() const {
    const routes::Hauls& hauls = survey_.hauls;
    heading("Best hauls (", grouped(static_cast<std::int64_t>(hauls.tried)), " tried of ",
            grouped(static_cast<std::int64_t>(hauls.possible)), " possible)");
    Table table = haul_table();
    for (const routes::Haul& haul : hauls.best) add_haul(table, haul);
    table.empty() ? print_line("  None makes a profit.") : table.print("  ");
    if (hauls.guarded == 0) return;
    print_line("  The resale guard lets no haul of ", count(hauls.guarded, "item"),
               R"( pay; resale_scope = "market" would.)");
  }

  void print_backbone() const {
    const routes::Backbone& backbone = survey_.structure.backbone;
    heading("Backbone: ", count(backbone.routes.size(), "route"), ", costing ", cost(backbone.cost));
    for (const std::size_t route : backbone.routes) print_line("  ", routes_at({route}));
  }

  void print_choke_points() const {
    const routes::Structure& structure = survey_.structure;
    heading("Choke points: the minimum cut is ", count(structure.min_cut(), "route"));
    for (const routes::Cut& cut : structure.cuts) {
      print_line("  Losing ", routes_at(cut.routes), " cuts off ", places(cut.cuts_off), ".");
    }
    if (structure.bridges.size() > 1)
      print_line("  Each splits the map alone: ", routes_at(structure.bridges));
  }

  void print_coverage(const routes::Coverage& coverage) const {
    const auto cover = [&](const routes::Cover& found) {
      return places(found.places) + (found.smallest ? "" : " (fewer may do)");
    };
    heading("Coverage");
    print_line("  Out of reach of any market: ", gaps(coverage.any_market));
    for (const routes::FamilyGaps& family : coverage.families) {
      print_line("  Out of reach of ", family.family, ": ", gaps(family.gaps));
    }
    print_line("  Crowded: ", list(coverage.crowding, [&](const routes::Crowding& pair) {
                 return model::text(names_[pair.first], " and ", names_[pair.second], " (", cost(pair.cost),
                                    " apart, ", count(pair.shared_items, "item"), " in common)");
               }));
    print_line("  Shops that would cover the map: ", cover(coverage.cover));
    print_line("  Shops to add to today's: ", cover(coverage.additions));
  }

  void print_shortcut(const routes::Shortcut& shortcut) const {
    const routes::TravelChange& travel = shortcut.travel;
    const routes::Structure& today = survey_.structure;
    heading("With ", shortcut.name);
    print_line("  Journeys: ", travel.shortened, " cheaper, ", travel.connected,
               " newly possible; mean cost ", cost(travel.mean_after), " (was ", cost(travel.mean_before),
               ")");
    for (const routes::Saving& saving : travel.largest) {
      print_line("    ", names_[saving.trip.from], " to ", names_[saving.trip.to], ": ",
                 cost(saving.trip.cost), " (was ", cost(saving.before), ")");
    }
    print_line("  Backbone ", cost(shortcut.structure.backbone.cost), " (was ", cost(today.backbone.cost),
               "), minimum cut ", shortcut.structure.min_cut(), " (was ", today.min_cut(), "), islands ",
               shortcut.structure.islands.size(), " (was ", today.islands.size(), ")");
    Table table = haul_table();
    for (const routes::ChangedHaul& haul : shortcut.hauls) {
      add_haul(table, haul.after, haul.before ? rate(*haul.before) : "no way");
    }
    if (!table.empty()) table.print("  ");
  }

  void print_hubs(const routes::HubRanking& hubs) const {
    heading("Hubs, each built alone");
    Table table({"hub", ">backbone", ">saves", ">islands"});
    for (const routes::HubChoice& choice : hubs.alone) {
      table.add({choice.hubs.at(0), cost(choice.backbone_cost),
                 cost(survey_.structure.backbone.cost - choice.backbone_cost), model::text(choice.islands)});
    }
    table.print("  ");
    print_line(hubs.exact ? "  Best together: " : "  Best found together: ",
               list(hubs.best.hubs, [](const std::string& name) { return name; }), " (backbone ",
               cost(hubs.best.backbone_cost), ")");
  }

  const routes::Survey& survey_;
  const std::vector<std::string>& names_;
};

}  // namespace

void print_survey(const routes::Survey& survey) { SurveyText(survey).print(); }

}  // namespace ducat::cli
