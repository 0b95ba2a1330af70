#include "cli/output/print.hpp"
#include "cli/views/event_view.hpp"

namespace ducat::cli {
namespace {

Exit run_events(const Arguments& arguments) {
  const bool all = arguments.has("--all");
  if (all && arguments.has("--limit")) fail_usage("give --limit or --all, not both");
  store::Reader reader = open_database(arguments);
  store::EventFilter filter = event_filter_asked(reader, arguments);
  filter.period = period_asked(arguments, must(reader.facts()).clock);
  filter.first = arguments.integer("--from", 1).value_or(1);
  if (!all) filter.limit = arguments.integer("--limit", 1).value_or(20);
  bool found = false;
  const auto print_page = [&](const std::vector<store::Event>& page) {
    found = found || !page.empty();
    print_events(page, arguments.json());
    return true;
  };
  if (all || arguments.has("--from")) {
    must(reader.events(filter, print_page));
  } else {
    print_page(latest_events(reader, filter));
  }
  if (!found && !arguments.json()) print_line("There are no such events.");
  return Exit::fine;
}

}  // namespace

CommandSpec events_command() {
  std::vector<Parameter> parameters = event_filter_options();
  parameters.insert(parameters.begin(), database_option());
  parameters.insert(parameters.end(),
                    {since_option(), until_option(),
                     option("--from", "EVENT", "Start at this event's number, instead of showing the latest"),
                     option("--limit", "N", "How many (default: 20)"), flag("--all", "No limit")});
  return {.summary = "List the journal's latest events",
          .section = Section::inspect,
          .order = 5,
          .examples = {"ducat events --db game.db",
                       "ducat events --db game.db --player alice --type sell --since 1d",
                       "ducat events --db game.db --from 1042 --limit 1 --json"},
          .parameters = parameters,
          .run = run_events};
}

}  // namespace ducat::cli
