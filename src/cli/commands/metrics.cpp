#include <sstream>

#include "cli/inputs/database_input.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "runtime/admin.hpp"

namespace ducat::cli {
namespace {

std::string gauge(std::string_view name, std::int64_t value, std::string_view help) {
  return model::text("# HELP ", name, ' ', help, "\n# TYPE ", name, " gauge\n", name, ' ', value, '\n');
}

std::string file_gauges(const Arguments& arguments) {
  const store::Facts facts = must(open_database(arguments).facts());
  return gauge("ducat_stored_events", facts.events, "Events that pruning has left.") +
         gauge("ducat_database_bytes", facts.file_bytes + facts.wal_bytes, "The database and its WAL.");
}

Json samples_json(const std::string& page) {
  Json samples = Json::object();
  std::istringstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) continue;
    const std::size_t space = line.rfind(' ');
    samples.set(line.substr(0, space), parse_real(line.substr(space + 1)));
  }
  return samples;
}

Exit run_metrics(const Arguments& arguments) {
  const runtime::OwnerReport owner = runtime::ask_owner(arguments.text("--db"));
  std::string page =
      gauge("ducat_up", owner.answered ? 1 : 0, "1 if a running server answered.") + owner.metrics;
  try {
    page += file_gauges(arguments);
  } catch (const Failure& failure) {
    if (!owner.answered) throw;
    print_note("ducat: ", failure.what());  // the server's figures matter most when the disk is the trouble
  }
  if (arguments.json()) {
    print_json(Json::object().set("metrics", samples_json(page)));
  } else if (output_is_terminal()) {
    print_lines(page);
  } else {
    write_out(page);
  }
  return Exit::fine;
}

}  // namespace

CommandSpec metrics_command() {
  return {.summary = "Print a server's metrics in Prometheus text format",
          .section = Section::maintain,
          .order = 3,
          .details = "Without a running server, ducat_up is 0 and only the file's size and events follow.",
          .examples = {"ducat metrics --db game.db",
                       "ducat metrics --db game.db > ducat.tmp && mv ducat.tmp ducat.prom"},
          .parameters = {database_option()},
          .run = run_metrics};
}

}  // namespace ducat::cli
