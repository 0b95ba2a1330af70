#include "cli/changes/steering.hpp"

namespace ducat::cli {
namespace {

Exit run_freeze(const Arguments& arguments) {
  const model::Command command = targeted_command(model::EventType::freeze, arguments);
  return steer(arguments, command, "Froze " + target_text(command));
}

}  // namespace

CommandSpec freeze_command() {
  return {.summary = "Stop trading in an item, a family or everything",
          .section = Section::steer,
          .order = 4,
          .examples = {"ducat freeze elixir --db game.db --why 'dupe bug'",
                       "ducat freeze --all --market port --db game.db"},
          .parameters = targeted_parameters(),
          .run = run_freeze};
}

}  // namespace ducat::cli
