#include "cli/changes/steering.hpp"

namespace ducat::cli {
namespace {

Exit run_forget(const Arguments& arguments) {
  const model::Command command{.type = model::EventType::forget, .player = arguments.text("PLAYER")};
  return steer(arguments, command, "Forgot " + command.player,
               "The player " + command.player + " is not known. Nothing changed");
}

}  // namespace

CommandSpec forget_command() {
  return {.summary = "Drop a player, and take their name out of the journal",
          .section = Section::steer,
          .order = 9,
          .details = "This cannot be undone. The text of --why is kept, so leave the name out of it.",
          .examples = {"ducat forget alice --db game.db --why 'erasure request 77'"},
          .parameters = steering_parameters({positional("PLAYER", "The player's name").required()}),
          .run = run_forget};
}

}  // namespace ducat::cli
