#include "cli/inputs/database_input.hpp"
#include "cli/output/json.hpp"
#include "cli/output/long_work.hpp"
#include "cli/output/print.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

Exit run_backup(const Arguments& arguments) {
  const std::string path = arguments.text("COPY");
  const store::Facts copy = do_long_work(
      "Copying", "no copy was written",
      [&](const store::Progress& progress) { return open_database(arguments).backup(path, progress); });
  if (arguments.json()) {
    Json json = Json::object().set("ok", true).set("file", path).set("events", copy.events);
    json.set("last_event", copy.last_event).set("clock", format::write_instant(copy.clock));
    print_json(json.set("file_bytes", copy.file_bytes));
  } else {
    print_line("Wrote ", path, ": ", counted(copy.events, "event"), ", up to #", copy.last_event, " and ",
               shown_time(copy.clock), " UTC.");
  }
  return Exit::fine;
}

}  // namespace

CommandSpec backup_command() {
  return {
      .summary = "Write a checked copy of the database, even while it is trading",
      .section = Section::maintain,
      .order = 1,
      .details = "The copy is one file, and a database like any other. An existing file is never replaced.",
      .examples = {"ducat backup --db game.db backups/monday.db"},
      .parameters = {positional("COPY", "The file to write").required(), database_option()},
      .run = run_backup};
}

}  // namespace ducat::cli
