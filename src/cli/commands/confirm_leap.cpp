#include "cli/changes/steering.hpp"

namespace ducat::cli {
namespace {

Exit run_confirm_leap(const Arguments& arguments) {
  return steer(arguments, {.type = model::EventType::confirm_leap}, "The clock has made its leap",
               "No leap is held back");
}

}  // namespace

CommandSpec confirm_leap_command() {
  return {.summary = "Let the clock make a leap that is held back",
          .section = Section::steer,
          .order = 11,
          .details = "Check the server's date first: the economy's clock never goes back.",
          .examples = {"ducat confirm-leap --db game.db --why 'the server was down all summer'"},
          .parameters = steering_parameters({}),
          .run = run_confirm_leap};
}

}  // namespace ducat::cli
