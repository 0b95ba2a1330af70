#include "cli/changes/steering.hpp"
#include "cli/inputs/database_input.hpp"
#include "cli/inputs/player_file.hpp"
#include "cli/output/print.hpp"

namespace ducat::cli {
namespace {

std::vector<ImportedPlayer> players_asked(const Arguments& arguments) {
  const std::string path = arguments.text("PLAYERS");
  const bool events = arguments.has("--format") ? arguments.choice("--format", {"csv", "jsonl"}) == "jsonl"
                                                : path.ends_with(".jsonl");
  return events ? read_player_events(path)
                : read_player_sheet(path, *must(open_database(arguments).config()));
}

Exit run_import(const Arguments& arguments) {
  const std::vector<ImportedPlayer> players = players_asked(arguments);
  const runtime::AdminReply reply =
      must(runtime::import_players(arguments.text("--db"), players, reason_asked(arguments)));
  const std::int64_t changed = reply.receipt.total;
  const std::int64_t same = std::ssize(players) - changed;
  if (arguments.json()) {
    print_json(reply_json(reply).set("rows", players.size()).set("players", changed));
  } else {
    print_reply(reply,
                "Imported " + counted(changed, "player") +
                    (same == 0 ? "" : ", and left " + grouped(same) + " that the file does not change"));
  }
  return Exit::fine;
}

}  // namespace

CommandSpec import_command() {
  return {.summary = "Bring in existing players, with their stats and missions",
          .section = Section::steer,
          .order = 10,
          .details =
              "A CSV file has a column `player`, maybe `last_seen`, and one of numbers for each stat or "
              "mission:\n"
              "  player,last_seen,gold,hours_played,missions.clear_the_mine\n"
              "  ann,2026-01-05 18:00:00,5200,310.5,2\n"
              "One faulty row imports nobody. Importing a file again changes nothing.",
          .examples = {"ducat import players.csv --db game.db --why 'first launch'",
                       "ducat import players.jsonl --db game.db"},
          .parameters = steering_parameters(
              {positional("PLAYERS", "The file, or - for standard input").required(),
               option("--format", "csv|jsonl", "Default: csv, unless the file's name ends in .jsonl")}),
          .run = run_import};
}

}  // namespace ducat::cli
