#include "cli/changes/steering.hpp"
#include "cli/inputs/database_input.hpp"

namespace ducat::cli {
namespace {

Exit run_rename(const Arguments& arguments) {
  const model::Command command{.type = model::EventType::rename,
                               .player = arguments.text("PLAYER"),
                               .new_name = arguments.text("NEW_NAME")};
  if (must(open_database(arguments).find_player(command.player)) == 0)
    fail(Code::bad_argument, "no player is named ", command.player);
  return steer(arguments, command, model::text("Renamed ", command.player, " to ", command.new_name));
}

}  // namespace

CommandSpec rename_command() {
  return {.summary = "Give a player a new name, with all their state and history",
          .section = Section::steer,
          .order = 9,
          .examples = {"ducat rename alice alicia --db game.db"},
          .parameters =
              steering_parameters({positional("PLAYER", "The present name").required(),
                                   positional("NEW_NAME", "A name that no known player has").required()}),
          .run = run_rename};
}

}  // namespace ducat::cli
