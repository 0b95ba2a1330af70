#include <thread>

#include "cli/output/print.hpp"
#include "cli/output/progress.hpp"
#include "cli/views/event_view.hpp"

namespace ducat::cli {
namespace {

Exit run_watch(const Arguments& arguments) {
  catch_interrupts();
  const std::int64_t latest = arguments.integer("--limit", 0).value_or(10);
  store::Reader reader = open_database(arguments);
  store::EventFilter filter = event_filter_asked(reader, arguments);
  const EventNumber stored = must(reader.facts()).last_event;
  if (latest > 0) {
    store::EventFilter earlier = filter;
    earlier.last = stored;
    earlier.limit = latest;
    print_events(latest_events(reader, earlier), arguments.json());
  }
  if (!store::has_owner(arguments.text("--db")))
    print_note("ducat: no server is running; waiting for events");
  filter.first = stored + 1;
  while (!interrupted()) {
    filter.first = 1 + must(reader.events(filter, [&](const std::vector<store::Event>& page) {
                     print_events(page, arguments.json());
                     return !interrupted();
                   }));
    flush_out();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return Exit::fine;
}

}  // namespace

CommandSpec watch_command() {
  std::vector<Parameter> parameters = event_filter_options();
  parameters.insert(parameters.begin(), database_option());
  parameters.push_back(option("--limit", "N", "How many earlier events to start with (default: 10)"));
  return {.summary = "Follow trades and other events as they are stored, until Ctrl-C",
          .section = Section::inspect,
          .order = 6,
          .examples = {"ducat watch --db game.db", "ducat watch --db game.db --item elixir --type sell"},
          .parameters = parameters,
          .run = run_watch};
}

}  // namespace ducat::cli
