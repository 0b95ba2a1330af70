#include "cli/changes/steering.hpp"
#include "cli/output/print.hpp"

namespace ducat::cli {
namespace {

Exit run_quota(const Arguments& arguments) {
  const model::Command command{.type = model::EventType::quota,
                               .rule = arguments.text("RULE"),
                               .value = arguments.real("QUOTA", 0, model::limits::count).value_or(0)};
  return steer(arguments, command, "Set the quota of " + command.rule + " to " + decimal(command.value, 6));
}

}  // namespace

CommandSpec quota_command() {
  return {.summary = "Change a quota rule's quota from now on",
          .section = Section::steer,
          .order = 7,
          .examples = {"ducat quota daily_swords 250 --db game.db --why 'expansion launch'"},
          .parameters = steering_parameters({positional("RULE", "A rule of type quota").required(),
                                             positional("QUOTA", "Its new quota").required()}),
          .run = run_quota};
}

}  // namespace ducat::cli
