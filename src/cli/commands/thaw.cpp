#include "cli/changes/steering.hpp"

namespace ducat::cli {
namespace {

Exit run_thaw(const Arguments& arguments) {
  const model::Command command = targeted_command(model::EventType::thaw, arguments);
  return steer(arguments, command, "Thawed " + target_text(command));
}

}  // namespace

CommandSpec thaw_command() {
  return {.summary = "Let frozen trading go on",
          .section = Section::steer,
          .order = 5,
          .examples = {"ducat thaw elixir --db game.db", "ducat thaw --all --db game.db"},
          .parameters = targeted_parameters(),
          .run = run_thaw};
}

}  // namespace ducat::cli
