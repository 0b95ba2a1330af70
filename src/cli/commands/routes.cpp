#include <algorithm>

#include "cli/inputs/design_input.hpp"
#include "cli/inputs/unknown_names.hpp"
#include "cli/output/print.hpp"
#include "cli/output/progress.hpp"
#include "cli/views/routes_output.hpp"
#include "format/csv.hpp"

namespace ducat::cli {
namespace {

/// A proposal is one row of CSV, so a name with a comma can be quoted.
std::vector<std::string> proposal_fields(const char* option_name, const std::string& given) {
  std::string sheet = "0";
  for (auto comma = std::count(given.begin(), given.end(), ',') + 1; comma > 0; --comma) {
    sheet += model::text(',', comma);
  }
  sheet += '\n' + given;
  format::Report report(option_name);
  format::CsvReader reader(sheet, {}, report);
  if (!reader.next()) fail_usage(option_name, " takes one row of CSV, not '", given, "'");
  std::vector<std::string> fields = reader.cells();
  while (fields.back().empty()) fields.pop_back();
  return fields;
}

double proposed_cost(const char* option_name, const std::string& given) {
  const std::optional<double> cost = parse_real(given);
  if (!cost || *cost < 0)
    fail_usage(option_name, ": a cost must be a number of at least 0, not '", given, "'");
  return *cost;
}

lab::routes::Proposal proposed_teleporter(const char* option_name, const std::string& given, bool one_way) {
  const std::vector<std::string> fields = proposal_fields(option_name, given);
  if (fields.size() != 3) fail_usage(option_name, " takes FROM,TO,COST, not '", given, "'");
  return {"", {{fields[0], fields[1], proposed_cost(option_name, fields[2]), one_way}}};
}

lab::routes::Proposal proposed_hub(const std::string& given) {
  const std::vector<std::string> fields = proposal_fields("--hub", given);
  const auto refuse = [&] { fail_usage("--hub takes NAME,PLACE=COST,PLACE=COST..., not '", given, "'"); };
  if (fields.size() < 2 || fields[0].empty()) refuse();
  lab::routes::Proposal hub{fields[0]};
  for (auto field = fields.begin() + 1; field != fields.end(); ++field) {
    const std::size_t equals = field->rfind('=');
    if (equals == std::string::npos) refuse();
    hub.routes.push_back(
        {hub.hub, field->substr(0, equals), proposed_cost("--hub", field->substr(equals + 1))});
  }
  return hub;
}

lab::routes::Questions route_questions(const Arguments& arguments) {
  if (arguments.has("--dot") && arguments.json()) fail_usage("give --dot or --json, not both");
  if (arguments.has("--crowding") && !arguments.has("--reach")) fail_usage("--crowding needs --reach");
  lab::routes::Questions questions{.reach = arguments.real("--reach", 0),
                                   .crowding_cost = arguments.real("--crowding", 0)};
  if (const auto top = arguments.integer("--top", 0, 10'000))
    questions.hauls.top = static_cast<std::size_t>(*top);
  if (const auto shortlist = arguments.integer("--shortlist", 0, 10'000'000)) {
    questions.hauls.shortlist = static_cast<std::size_t>(*shortlist);
  }
  for (const std::string& given : arguments.texts("--teleporter")) {
    questions.proposals.push_back(proposed_teleporter("--teleporter", given, false));
  }
  for (const std::string& given : arguments.texts("--one-way")) {
    questions.proposals.push_back(proposed_teleporter("--one-way", given, true));
  }
  for (const std::string& given : arguments.texts("--hub"))
    questions.proposals.push_back(proposed_hub(given));
  return questions;
}

std::optional<std::size_t> hauled_item(const Arguments& arguments, const model::Engine& engine) {
  if (!arguments.has("--item")) return std::nullopt;
  const model::ItemId id = engine.find(model::Kind::item, arguments.text("--item"));
  if (id == 0) fail_unknown_item(*engine.config(), arguments.text("--item"));
  const auto items = engine.items();
  return static_cast<std::size_t>(std::find(items.begin(), items.end(), id) - items.begin());
}

lab::routes::Survey survey_asked(const Arguments& arguments) {
  lab::routes::Questions questions = route_questions(arguments);
  const model::Engine engine = design_engine(arguments);
  if (!engine.vendors().empty())
    print_note(
        "Hauls and coverage are of the markets' own trade. `ducat audit` finds hauls between vendors.");
  questions.hauls.market = design_market(arguments, *engine.config());
  questions.hauls.item = hauled_item(arguments, engine);

  const auto progress = std::make_shared<Progress>("Trying hauls");
  questions.hauls.on_progress = [progress](double fraction) {
    stop_if_interrupted("nothing was changed");
    progress->show(fraction);
  };
  catch_interrupts();
  lab::routes::Survey survey = must(lab::routes::make_survey(engine, questions));
  progress->clear();
  stop_if_interrupted("nothing was changed");
  return survey;
}

Exit run_routes(const Arguments& arguments) {
  const lab::routes::Survey survey = survey_asked(arguments);
  if (arguments.has("--dot")) {
    write_out(lab::routes::to_dot(survey));
  } else {
    arguments.json() ? print_json(survey_json(survey)) : print_survey(survey);
  }
  return Exit::fine;
}

}  // namespace

CommandSpec routes_command() {
  return {.summary = "Show what the map does to the economy: hauls, choke points, coverage and shortcuts",
          .section = Section::design,
          .order = 50,
          .details =
              "--teleporter, --one-way and --hub may be repeated. Each is studied as if it alone were built.",
          .examples = {"ducat routes world.toml --reach 10",
                       "ducat routes world.toml --db world.db --market port",
                       "ducat routes world.toml --teleporter port,keep,1 --hub ford,port=3,keep=4,mine=2",
                       "ducat routes world.toml --dot | dot -Tsvg > world.svg"},
          .parameters = design_parameters(
              {option("--top", "N", "How many hauls to list (default: 10)"),
               option("--market", "NAME", "Only hauls that start or end here"),
               option("--item", "NAME", "Only hauls of this item"),
               option("--shortlist", "N", "How many hauls to try beyond one for each item (default: 2000)"),
               option("--reach", "COST", "Report coverage: how far a player will travel to shop"),
               option("--crowding", "COST", "Markets this close crowd each other (default: half the reach)"),
               option("--teleporter", "FROM,TO,COST", "Propose a two-way route").repeated(),
               option("--one-way", "FROM,TO,COST", "Propose a one-way route").repeated(),
               option("--hub", "NAME,PLACE=COST...", "Propose a new place and its routes").repeated(),
               flag("--dot", "Print a picture for Graphviz")}),
          .run = run_routes};
}

}  // namespace ducat::cli
