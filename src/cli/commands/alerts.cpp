#include "cli/inputs/database_input.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "format/time_text.hpp"
#include "runtime/alert_log.hpp"

namespace ducat::cli {
namespace {

std::string alert_kind_asked(const Arguments& arguments) {
  std::vector<std::string_view> names(runtime::alert_kinds.size());
  std::ranges::transform(runtime::alert_kinds, names.begin(), [](AlertKind kind) { return to_string(kind); });
  return arguments.has("--kind") ? arguments.choice("--kind", names) : "";
}

Exit run_alerts(const Arguments& arguments) {
  const std::string kind = alert_kind_asked(arguments);
  store::Reader reader = open_database(arguments);
  const store::Period period = period_asked(arguments, must(reader.facts()).clock);
  Json list = Json::array();
  Table table({"time", "kind", "message"});
  for (const store::StoredAlert& alert : must(reader.alerts(period, kind))) {
    Json row = Json::object().set("at", format::write_instant(alert.at)).set("kind", alert.kind);
    list.push(row.set("subject", Json::name(alert.subject)).set("message", alert.message));
    table.add({shown_time(alert.at), alert.kind, alert.message});
  }
  if (arguments.json()) {
    print_json(Json::object().set("alerts", list));
  } else if (table.empty()) {
    print_line("There are no such alerts.");
  } else {
    table.print();
  }
  return Exit::fine;
}

}  // namespace

CommandSpec alerts_command() {
  return {.summary = "List the alerts that the server has raised",
          .section = Section::inspect,
          .order = 6,
          .examples = {"ducat alerts --db game.db --since 1d",
                       "ducat alerts --db game.db --kind player_outlier --json"},
          .parameters = {database_option(), since_option(), until_option(),
                         option("--kind", "KIND", "Only this kind, such as source_jump")},
          .run = run_alerts};
}

}  // namespace ducat::cli
