#include "cli/changes/steering.hpp"

namespace ducat::cli {
namespace {

Exit run_reset(const Arguments& arguments) {
  const bool narrowed = arguments.has("--rule") || arguments.has("--player");
  if (arguments.has("--marks")) {
    if (narrowed) fail_usage("the guard's lots belong to no --rule or --player");
    const model::Command command = targeted_command(model::EventType::reset_marks, arguments);
    return steer(arguments, command, "Cleared the guard's lots on " + target_text(command));
  }
  model::Command command = targeted_command(model::EventType::reset_counters, arguments, narrowed);
  command.rule = arguments.text("--rule");
  command.player = arguments.text("--player");
  return steer(arguments, command,
               model::text("Reset ", command.player.empty() ? "the" : command.player + "'s", " counters",
                           command.rule.empty() ? "" : " of " + command.rule, " for ", target_text(command)));
}

}  // namespace

CommandSpec reset_command() {
  return {.summary = "Start counters afresh, or clear the resale guard's lots",
          .section = Section::steer,
          .order = 6,
          .examples = {"ducat reset elixir --db game.db --why 'pumped by bots'",
                       "ducat reset --rule demand --db game.db", "ducat reset --player alice --db game.db",
                       "ducat reset elixir --marks --db game.db"},
          .parameters = targeted_parameters({option("--rule", "NAME", "Only this rule's counters"),
                                             option("--player", "NAME", "Only this player's own counters"),
                                             flag("--marks", "Clear the guard's lots instead of counters")}),
          .run = run_reset};
}

}  // namespace ducat::cli
