#include "cli/inputs/database_input.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "cli/views/totals_view.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

Json show_movers(const std::vector<store::Candle>& movers, bool json) {
  Json list = Json::array();
  Table table({"item", "market", "side", ">first", ">last", ">change", ">units"});
  for (const store::Candle& each : movers) {
    if (each.open == each.close) continue;
    const char* const side = model::name_of(each.side);
    Json row = Json::object().set("item", each.item).set("market", each.market).set("side", side);
    list.push(row.set("open", each.open).set("close", each.close).set("units", each.units));
    table.add({each.item, each.market == "main" ? "" : each.market, side, fixed_decimal(each.open),
               fixed_decimal(each.close), each.open > 0 ? percent_change(each.close / each.open) : "",
               grouped(each.units)});
  }
  if (!json) table.empty() ? print_line("  none") : table.print("  ");
  return list;
}

Json show_volume(const std::vector<store::Volume>& volumes, bool json) {
  Json list = Json::array();
  Table table({"item", ">bought", ">sold", ">sunk", ">paid out", "currency"});
  for (const store::Volume& each : volumes) {
    Json row =
        Json::object().set("item", each.item).set("currency", each.currency).set("bought", each.bought);
    list.push(row.set("sold", each.sold).set("sunk", each.sunk).set("paid_out", each.paid_out));
    table.add({each.item, grouped(each.bought), grouped(each.sold), decimal(each.sunk, 0),
               decimal(each.paid_out, 0), each.currency});
  }
  if (!json) table.empty() ? print_line("  none") : table.print("  ");
  return list;
}

Exit run_top(const Arguments& arguments) {
  const std::string which = arguments.choice("WHAT", {"all", "movers", "volume", "players"});
  const bool json = arguments.json();
  store::Reader reader = open_database(arguments);
  const model::Time clock = must(reader.facts()).clock;
  store::Ranking ranking{period_asked(arguments, clock), stored_market(reader, arguments),
                         static_cast<std::size_t>(arguments.integer("--limit", 1).value_or(10))};
  if (!arguments.has("--since")) ranking.period.since = std::min(clock, ranking.period.until) - model::day;
  const model::Time since = std::max(ranking.period.since, model::limits::earliest);
  const model::Time until = std::min(ranking.period.until, clock);
  Json lists =
      Json::object().set("since", format::write_instant(since)).set("until", format::write_instant(until));
  if (!json) print_line("From ", shown_time(since), " to ", shown_time(until), " UTC");
  const auto start_list = [&](std::string_view name, std::string_view heading) {
    const bool wanted = which == "all" || which == name;
    if (wanted && !json) write_out(model::text('\n', heading, ":\n"));
    return wanted;
  };
  if (start_list("movers", "Prices that moved most")) {
    lists.set("movers", show_movers(must(reader.top_movers(ranking)), json));
  }
  if (start_list("volume", "Items that moved the most gold")) {
    lists.set("volume", show_volume(must(reader.top_volume(ranking)), json));
  }
  if (start_list("players", "Players who took the most gold from shops")) {
    const auto players = must(reader.top_players(ranking));
    lists.set("players", totals_json(players));
    if (!json) players.empty() ? print_line("  none") : print_totals(players);
  }
  if (json) print_json(lists);
  return Exit::fine;
}

}  // namespace

CommandSpec top_command() {
  return {.summary = "Rank price movers, items by volume, and players by net gold from shops",
          .section = Section::inspect,
          .order = 8,
          .examples = {"ducat top --db game.db", "ducat top players --db game.db --since 7d --limit 25"},
          .parameters = {positional("WHAT", "movers, volume or players (default: all)"), database_option(),
                         option("--market", "NAME", "Only this market"), since_option("the last day"),
                         until_option(), option("--limit", "N", "How many of each (default: 10)")},
          .run = run_top};
}

}  // namespace ducat::cli
