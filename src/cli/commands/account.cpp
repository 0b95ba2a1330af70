#include "cli/changes/steering.hpp"

namespace ducat::cli {
namespace {

Exit run_account(const Arguments& arguments) {
  const model::Command command{.type = model::EventType::account,
                               .player = arguments.text("PLAYER"),
                               .account = arguments.text("ACCOUNT")};
  return steer(arguments, command, model::text("Put ", command.player, " in the account ", command.account));
}

}  // namespace

CommandSpec account_command() {
  return {.summary = "Put a player in an account, whose characters share their limits",
          .section = Section::steer,
          .order = 9,
          .examples = {"ducat account alice 1042 --db game.db --why 'an alt of bob'"},
          .parameters = steering_parameters({positional("PLAYER", "The character").required(),
                                             positional("ACCOUNT", "Any name or number").required()}),
          .run = run_account};
}

}  // namespace ducat::cli
