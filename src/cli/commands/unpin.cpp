#include "cli/changes/steering.hpp"

namespace ducat::cli {
namespace {

Exit run_unpin(const Arguments& arguments) {
  const model::Command command = targeted_command(model::EventType::unpin, arguments);
  return steer(arguments, command, "Unpinned " + target_text(command));
}

}  // namespace

CommandSpec unpin_command() {
  return {.summary = "Let a pinned price follow the rules again",
          .section = Section::steer,
          .order = 3,
          .examples = {"ducat unpin elixir --db game.db", "ducat unpin --all --db game.db"},
          .parameters = targeted_parameters(),
          .run = run_unpin};
}

}  // namespace ducat::cli
