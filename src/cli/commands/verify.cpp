#include "cli/database_input.hpp"
#include "cli/json.hpp"
#include "cli/long_work.hpp"
#include "cli/print.hpp"

namespace ducat::cli {
namespace {

Exit run_verify(const Arguments& arguments) {
  const store::Verdict verdict = do_long_work(
      "Verifying", "there is no verdict",
      [&](const store::Progress& progress) { return open_database(arguments).verify(progress); });
  if (arguments.json()) {
    Json json = Json::object().set("ok", verdict.sound()).set("events", verdict.events);
    json.set("first_event", verdict.first_event).set("last_event", verdict.last_event);
    print_json(json.set("problems", verdict.problems).set("repriced", verdict.repriced));
  } else {
    for (const std::string& problem : verdict.problems) print_line("problem: ", problem);
    if (!verdict.repriced.empty()) {
      print_line("note: this release would price ", counted(std::ssize(verdict.repriced), "order"),
                 " otherwise, the first #", verdict.repriced.front(), "; their stored totals stand");
    }
    print_line(arguments.text("--db"),
               verdict.sound() ? " is sound: " : " is damaged: ", counted(verdict.events, "event"), '.');
  }
  return verdict.sound() ? Exit::fine : Exit::failed;
}

}  // namespace

CommandSpec verify_command() {
  return {
      .summary = "Check the file, and that its journal leads to its stored state",
      .section = Section::maintain,
      .order = 2,
      .details = "Exits with 0 if the database is sound. It changes nothing, and a server may be running.",
      .examples = {"ducat verify --db game.db", "ducat verify --db backups/monday.db --json"},
      .parameters = {database_option()},
      .run = run_verify};
}

}  // namespace ducat::cli
