#include "cli/inputs/database_input.hpp"
#include "cli/output/json.hpp"
#include "cli/output/long_work.hpp"
#include "cli/output/print.hpp"

namespace ducat::cli {
namespace {

Exit run_verify(const Arguments& arguments) {
  const store::Verification verification = do_long_work(
      "Verifying", "there is no verification",
      [&](const store::Progress& progress) { return open_database(arguments).verify(progress); });
  if (arguments.json()) {
    Json json = Json::object().set("ok", verification.sound()).set("events", verification.events);
    json.set("first_event", verification.first_event).set("last_event", verification.last_event);
    print_json(json.set("problems", verification.problems).set("repriced", verification.repriced));
  } else {
    for (const std::string& problem : verification.problems) print_line("problem: ", problem);
    if (!verification.repriced.empty()) {
      print_line("note: this release would price ", counted(std::ssize(verification.repriced), "order"),
                 " otherwise, the first #", verification.repriced.front(), "; their stored totals stand");
    }
    print_line(arguments.text("--db"),
               verification.sound() ? " is sound: " : " is damaged: ", counted(verification.events, "event"),
               '.');
  }
  return verification.sound() ? Exit::fine : Exit::failed;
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
