#include "cli/changes/steering.hpp"
#include "cli/output/print.hpp"

namespace ducat::cli {
namespace {

Exit run_stock(const Arguments& arguments) {
  const std::int64_t units = arguments.integer("UNITS", 0).value_or(0);
  const model::Command command{.type = model::EventType::stock,
                               .vendor = arguments.text("VENDOR"),
                               .listing = arguments.text("--listing"),
                               .value = static_cast<double>(units),
                               .item = arguments.text("ITEM")};
  return steer(arguments, command,
               model::text(command.vendor, " has ", grouped(units), " of ", command.item));
}

}  // namespace

CommandSpec stock_command() {
  return {.summary = "Set what a vendor has left of a listing",
          .section = Section::steer,
          .order = 7,
          .examples = {"ducat stock bertha rare_recipe 1 --db game.db --why 'lost in a rollback'"},
          .parameters =
              steering_parameters({positional("VENDOR", "The vendor").required(),
                                   positional("ITEM", "An item that it lists with a `stock`").required(),
                                   positional("UNITS", "From 0 up to that stock").required(),
                                   option("--listing", "NAME", "The listing's name, if it has one")}),
          .run = run_stock};
}

}  // namespace ducat::cli
