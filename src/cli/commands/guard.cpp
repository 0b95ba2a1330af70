#include "cli/inputs/database_input.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"

namespace ducat::cli {
namespace {

Exit run_guard(const Arguments& arguments) {
  const model::Engine engine = must(open_database(arguments).engine());
  std::vector<model::GuardedItem> items = engine.guarded_items();
  items.resize(
      std::min(items.size(), static_cast<std::size_t>(arguments.integer("--limit", 1).value_or(20))));
  Json list = Json::array();
  Table table({"item", "side", ">lines", ">coins", "currency"});
  for (const model::GuardedItem& each : items) {
    const model::ItemDef& item = *engine.item(each.item);
    Json row = Json::object().set("item", item.name).set("side", model::name_of(each.side));
    list.push(row.set("lines", each.lines).set("coins", each.coins).set("currency", each.currency));
    table.add(
        {item.name, model::name_of(each.side), grouped(each.lines), decimal(each.coins, 0), each.currency});
  }
  if (arguments.json()) {
    print_json(Json::object().set("items", list));
  } else if (table.empty()) {
    print_line("No lot has held a trade.");
  } else {
    print_line("What the guard's lots have kept from players, against the rules' prices:");
    table.print();
  }
  return Exit::fine;
}

}  // namespace

CommandSpec guard_command() {
  return {.summary = "Rank the items that the resale guard holds most",
          .section = Section::inspect,
          .order = 8,
          .details = "It counts from when an item's lots were last cleared.",
          .examples = {"ducat guard --db game.db", "ducat guard --db game.db --limit 100 --json"},
          .parameters = {database_option(), option("--limit", "N", "How many rows (default: 20)")},
          .run = run_guard};
}

}  // namespace ducat::cli
