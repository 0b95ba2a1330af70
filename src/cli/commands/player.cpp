#include <algorithm>

#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "cli/views/event_view.hpp"
#include "cli/views/totals_view.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

Json player_json(const std::string& name, const model::PlayerSummary& player,
                 const store::PlayerHistory& history) {
  Json stats = Json::object();
  for (const auto& [stat, value] : player.stats) stats.set(stat, value);
  Json counters = Json::array();
  for (const model::PlayerCounter& counter : player.counters) {
    Json json = Json::object().set("rule", counter.rule).set("market", Json::name(counter.market));
    json.set("item", Json::name(counter.item)).set("family", Json::name(counter.family));
    counters.push(json.set("value", counter.value));
  }
  Json events = Json::array();
  for (const store::Event& event : history.latest) events.push(event_json(event));
  Json flows = Json::array();
  for (const auto& [currency, faucets, sinks] : history.flows)
    flows.push(Json::object().set("currency", currency).set("faucets", faucets).set("sinks", sinks));
  Json json = Json::object().set("player", name).set("online", player.online);
  json.set("last_active", player.last_active ? Json(format::write_instant(*player.last_active)) : Json());
  json.set("account", Json::name(player.account));
  json.set("group", Json::name(player.group)).set("segments", player.segments).set("stats", stats);
  json.set("counters", counters).set("totals", totals_json(history.totals));
  return json.set("flows", flows).set("events", events);
}

void print_heading(std::string_view heading, std::size_t shown, std::size_t count) {
  print_line();
  print_line(heading, shown < count ? model::text(" (", shown, " of ", count, "; --limit shows more)") : "",
             ':');
}

void print_own_state(const model::PlayerSummary& player, std::size_t limit, bool several_markets) {
  if (!player.stats.empty()) {
    const std::size_t shown = std::min(limit, player.stats.size());
    print_heading("Stats", shown, player.stats.size());
    Table table({"", ">"});
    for (const auto& [stat, value] : std::span(player.stats).first(shown)) table.add({stat, decimal(value)});
    table.print("  ");
  }
  if (player.counters.empty()) return;
  const std::size_t shown = std::min(limit, player.counters.size());
  print_heading("Own counters", shown, player.counters.size());
  Table table({"rule", "item", "family", "market", ">value"});
  for (const model::PlayerCounter& counter : std::span(player.counters).first(shown)) {
    table.add({counter.rule, counter.item, counter.family, several_markets ? counter.market : "",
               decimal(counter.value, 4)});
  }
  table.print("  ");
}

void print_presence(const std::string& name, const model::PlayerSummary& player) {
  const std::string seen =
      player.last_active ? ", last active " + shown_time(*player.last_active) + " UTC" : "";
  print_line(name, player.online ? " is online" : " is offline" + seen, '.');
  if (!player.account.empty()) print_line("Account: ", player.account);
  if (!player.group.empty()) print_line("Group: ", player.group);
  std::string segments;
  for (const std::string& segment : player.segments) segments += (segments.empty() ? "" : ", ") + segment;
  if (!segments.empty()) print_line("Segments: ", segments);
}

store::PlayerHistory history_in_market(store::Reader& reader, const std::string& name,
                                       const std::string& market, std::size_t limit) {
  auto totals =
      must(reader.top_players({.market = market, .count = std::numeric_limits<std::size_t>::max()}));
  std::erase_if(totals, [&](const store::PlayerTotals& each) { return each.player != name; });
  return {totals, latest_events(reader, {.player = name, .market = market, .limit = limit})};
}

Exit run_player(const Arguments& arguments) {
  const auto limit = static_cast<std::size_t>(arguments.integer("--limit", 1).value_or(20));
  const std::string name = arguments.text("NAME");
  store::Reader reader = open_database(arguments);
  const model::PlayerId id = stored_player(reader, name);
  const model::Engine engine = must(reader.engine());
  auto player = engine.player(id);
  if (!player) fail(Code::bad_argument, "the player '", name, "' is not known");
  store::PlayerHistory history;
  if (const std::string market = stored_market(reader, arguments); market.empty()) {
    history = must(reader.player_history(id, player->last_event, limit));
    std::reverse(history.latest.begin(), history.latest.end());
  } else {
    history = history_in_market(reader, name, market, limit);
    std::erase_if(player->counters,
                  [&](const auto& each) { return !each.market.empty() && each.market != market; });
  }
  if (arguments.json()) {
    print_json(player_json(name, *player, history));
    return Exit::fine;
  }
  print_presence(name, *player);
  print_own_state(*player, limit, engine.markets().size() > 1);
  if (!history.totals.empty()) {
    print_heading("Trade with shops", 0, 0);
    print_totals(history.totals);
  }
  if (!history.flows.empty()) {
    print_heading("Money outside shops", 0, 0);
    Table table({">received", ">paid", ">net", "currency"});
    for (const auto& [currency, faucets, sinks] : history.flows)
      table.add({decimal(faucets, 0), decimal(sinks, 0), decimal(faucets - sinks, 0), currency});
    table.print("  ");
  }
  if (!history.latest.empty()) print_heading("Latest events", 0, 0);
  print_events(history.latest, false);
  return Exit::fine;
}

}  // namespace

CommandSpec player_command() {
  return {
      .summary = "Show a player's stats, counters, gold to and from shops, and latest events",
      .section = Section::inspect,
      .order = 7,
      .examples = {"ducat player alice --db game.db", "ducat player 1042 --db game.db --limit 100 --json"},
      .parameters = {positional("NAME", "The player").required(), database_option(),
                     option("--market", "NAME", "Only the counters, gold and events of this market"),
                     option("--limit", "N", "The most events to show, and rows of each table (default: 20)")},
      .run = run_player};
}

}  // namespace ducat::cli
