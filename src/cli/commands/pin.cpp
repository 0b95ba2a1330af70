#include "cli/changes/steering.hpp"
#include "cli/output/print.hpp"
#include "cli/views/event_view.hpp"

namespace ducat::cli {
namespace {

Exit run_pin(const Arguments& arguments) {
  model::Command command = targeted_command(model::EventType::pin, arguments);
  command.pin = {arguments.real("--buy", 0), arguments.real("--sell", 0)};
  const runtime::AdminReply reply = send_change(arguments, command);
  if (arguments.json()) {
    print_json(reply_json(reply));
    return Exit::fine;
  }
  print_reply(reply, "Pinned " + target_text(command));
  if (const auto pin = stored_change(arguments, reply)) print_line("Held at: ", pinned_prices(*pin));
  return Exit::fine;
}

}  // namespace

CommandSpec pin_command() {
  return {.summary = "Hold a price where you say, or where it is now",
          .section = Section::steer,
          .order = 2,
          .details = "A side that is given no price is held where it is now.",
          .examples = {"ducat pin elixir --buy 900 --sell 300 --db game.db --why 'dupe bug'",
                       "ducat pin --family potions --market port --db game.db"},
          .parameters = targeted_parameters({option("--buy", "PRICE", "What a player pays for each unit"),
                                             option("--sell", "PRICE", "What a player gets for each unit")}),
          .run = run_pin};
}

}  // namespace ducat::cli
