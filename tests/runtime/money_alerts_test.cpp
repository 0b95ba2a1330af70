// Alerts about the money, and how all alerts are stored.
#include "runtime/game.hpp"
#include "runtime/town.hpp"
#include "store/reader.hpp"

namespace ducat::test {
namespace {

std::string town_file(const std::string& more = {}) {
  return shop_file("wallets = { gold = 'gold' }\n" + more);
}

/// The messages, once all that has been raised is on disk.
std::vector<std::string> stored_alerts(Game& game, const std::string& kind = {}) {
  REQUIRE(game->flush());
  const auto alerts = store::Reader::open(game.options.database_file).value().alerts({}, kind).value();
  std::vector<std::string> messages(alerts.size());
  std::ranges::transform(alerts, messages.begin(), &store::StoredAlert::message);
  return messages;
}

std::string all_alerts(Game& game) {
  std::string all;
  for (const std::string& message : stored_alerts(game)) all += message + '\n';
  return all;
}

void pass_and_store(Game& game, Duration time) {
  game.pass(time);
  REQUIRE(game->flush());
}

void play_town(Game& game, Town& town, int hours) {
  for (int hour = 0; hour < hours; ++hour) {
    town.play_hour(*game.economy);
    pass_and_store(game, 1h);
  }
}

void report(Game& game, const char* source, Money amount) {
  REQUIRE(game->report_flow({game->source(source).value(), amount}));
}

/// `who` sells pelts for that many coins.
void sell_for(Game& game, const std::string& who, Money coins, const Terms& terms = {}) {
  REQUIRE(game->sell(game->player(who).value(), game.pelt, coins / 10, terms));
}

/// Thirty players take 100 each, and then they have been watched for long enough.
void let_peers_sell(Game& game) {
  for (int peer = 0; peer < 30; ++peer) sell_for(game, "peer" + std::to_string(peer), 100);
  pass_and_store(game, 3h);
}

double metric(Game& game, const std::string& name) {
  const std::string page = game->metrics().value();
  const std::size_t at = page.find("\nducat_" + name + ' ');
  REQUIRE_MESSAGE(at != std::string::npos, name);
  return std::stod(page.substr(at + name.size() + 8));
}

TEST_CASE("an ordinary game raises no alert in 16 days, with restarts") {
  Town::Habits habits;
  SUBCASE("wallets every two hours") {}
  SUBCASE("wallets once a day") { habits = {.seed = 2, .hours_between_saves = 24}; }
  SUBCASE("no wallets") { habits = {.seed = 3, .hours_between_saves = 0}; }
  SUBCASE("no flows") { habits = {.seed = 4, .reports_flows = false}; }
  Game game(town_file(), Storage::database);
  Town town(habits);
  for (int run = 0; run < 6; ++run) {
    play_town(game, town, 64);
    game.reopen();
  }
  CHECK_MESSAGE(stored_alerts(game).empty(), all_alerts(game));
  CHECK(game.log().empty());
}

TEST_CASE("what is usual outlasts a restart, and a restart repeats no alert") {
  Game game(shop_file(), Storage::database);
  for (int hour = 0; hour < 30; ++hour) {
    sell_for(game, "ann", 100);
    report(game, "quests", 200);
    game.pass(1h);
  }
  game.reopen();
  sell_for(game, "ann", 500);
  report(game, "quests", 1000);
  game.pass(1min);
  CHECK(stored_alerts(game).empty());
  sell_for(game, "ann", 10);
  report(game, "quests", 1);
  game.pass(1min);
  const std::string expected =
      "shops have paid out 510 gold within an hour, against the usual 100\n"
      "quests has paid out 1001 gold within an hour, against the usual 200\n";
  CHECK(all_alerts(game) == expected);
  game.reopen();
  game.pass(1min);
  CHECK(all_alerts(game) == expected);
  REQUIRE(game.alerts(AlertKind::source_jump).size() == 1);
  CHECK(game.alerts(AlertKind::source_jump)[0].subject == "quests");
}

TEST_CASE("a source may pay as it did a day or a week ago, and a small or new one may jump") {
  Game game;
  for (int hour = 0; hour < 15 * 24; ++hour) {
    report(game, "daily", hour % 24 == 5 ? 50'000 : 1000);
    report(game, "weekly", hour % 168 == 20 ? 50'000 : 1000);
    report(game, "small", hour == 100 ? 100 : 1);
    if (hour >= 200) report(game, "new", hour == 210 ? 50'000 : 1000);
    game.pass(1h);
  }
  CHECK(game.alerts(AlertKind::source_jump).empty());
  report(game, "daily", 50'000);  // at the wrong time of day
  game.pass(1min);
  CHECK(game.alerts(AlertKind::source_jump).size() == 1);
}

TEST_CASE("money from nowhere raises one alert, across restarts") {
  bool is_wanted = true;
  SUBCASE("by default") {}
  SUBCASE("unless it is switched off") { is_wanted = false; }
  Game game(town_file(is_wanted ? "" : "gap_alert = inf"), Storage::database);
  Town town({.hours_between_saves = 1});
  play_town(game, town, 72);
  town.citizens[0].wallet += 2'000'000;
  game.reopen();
  play_town(game, town, 2);
  CHECK(stored_alerts(game, "unexplained_gap").empty());
  // Less than an hour's flows are yet to reach the wallets.
  CHECK(metric(game, "unexplained_gap{currency=\"gold\"}") == doctest::Approx(2'000'000).epsilon(0.2));
  for (int run = 0; run < 2; ++run) {
    play_town(game, town, 4);
    CHECK(stored_alerts(game, "unexplained_gap").size() == (is_wanted ? 1 : 0));
    game.reopen();
  }
  play_town(game, town, 48);
  CHECK(stored_alerts(game, "unexplained_gap").size() == (is_wanted ? 1 : 0));
}

TEST_CASE("a player who takes far more than their peers is named, renamed and forgotten") {
  Game game(shop_file("payout_alert = inf"), Storage::database);
  let_peers_sell(game);
  sell_for(game, "mallory", 2000);  // twenty times a peer's, and no more
  sell_for(game, "merchant", 9000);
  REQUIRE(game->buy(game->player("merchant").value(), game.sword, 8));
  sell_for(game, "regretful", 9000, Terms{}.with_id("sale"));
  REQUIRE(game->refund("sale"));
  pass_and_store(game, 10min);
  CHECK(stored_alerts(game).empty());
  sell_for(game, "mallory", 10);
  pass_and_store(game, 10min);
  const std::string words =
      " has taken 2010 gold from shops within a day, against 100 for a leading seller\n";
  CHECK(all_alerts(game) == "mallory" + words);
  REQUIRE(eventually([&] { return !game.alerts(AlertKind::player_outlier).empty(); }));
  CHECK(game.alerts(AlertKind::player_outlier)[0].subject == "mallory");

  REQUIRE(game->rename(game->player("mallory").value(), "malice"));
  game.reopen();
  let_peers_sell(game);
  sell_for(game, "malice", 9000);
  pass_and_store(game, 10min);
  CHECK(all_alerts(game) == "malice" + words);

  REQUIRE(game->forget(game->player("malice").value()));
  CHECK(all_alerts(game) == "forgotten:33" + words);  // after ann, bob and the peers
  REQUIRE(game->close());
  const std::string bytes = game.scratch.read("game.db") + game.scratch.read("game.db-wal");
  CHECK((has(bytes, "merchant") && !has(bytes, "mallory") && !has(bytes, "malice")));
}

TEST_CASE("an account's characters are judged together, also on a day without peers") {
  Game game(shop_file("payout_alert = inf\noutlier_alert = 10"), Storage::database);
  let_peers_sell(game);
  pass_and_store(game, 21h);
  for (const char* name : {"alt1", "alt2", "alt3"}) {
    REQUIRE(game->set_account(game->player(name).value(), "farm"));
    sell_for(game, name, 400);
  }
  pass_and_store(game, 10min);
  CHECK(all_alerts(game) ==
        "farm, an account, has taken 1200 gold from shops within a day, against 100 for a leading seller\n");
}

TEST_CASE("a governor that can do no more says so once") {
  std::string keys = "max = 1.1";
  std::string kind = "governor_at_bound";
  bool spend_fixed_sum = false;
  SUBCASE("at its bound") {}
  SUBCASE("but not while it only watches") {
    keys += "\nwatch = true";
    kind.clear();
  }
  SUBCASE("where players only buy less") {
    keys = "max = 50";
    kind = "needs_sinks";
    spend_fixed_sum = true;
  }
  Game game(town_file() +
                "[items.bread]\nprice = 10\n[rules.steady]\ntype = 'governor'\nitems = ['bread']\n"
                "measure = 'mean'\nstat = 'gold'\ntarget = 5000\n" +
                keys,
            Storage::database);
  for (int day = 0; day < 60 && stored_alerts(game).empty(); ++day) {
    const Item bread = game->item("bread").value();
    for (int number = 1; number <= 100; ++number) {
      const Player player = game->player(static_cast<std::uint64_t>(number)).value();
      REQUIRE(game->set_stat(player, game->stat("gold").value(), 20'000 + 500 * day));
      REQUIRE(game->buy(player, bread,
                        spend_fixed_sum ? 100'000 / game->quote(Side::buy, player, bread, 100)->total : 100));
    }
    game.pass(24h);
    game.pass(1min);
  }
  game.reopen();
  game.pass(1min);
  const std::vector<std::string> alerts = stored_alerts(game);
  REQUIRE(alerts.size() == (kind.empty() ? 0 : 1));
  if (kind.empty()) return;
  CHECK(stored_alerts(game, kind) == alerts);
  CHECK(alerts[0].starts_with("steady: "));
  const std::string state = spend_fixed_sum ? "needs_sinks" : "at_bound";
  CHECK(metric(game, "governor_state{rule=\"steady\",state=\"" + state + "\"}") == 1);
  CHECK(metric(game, "governor_state{rule=\"steady\",state=\"steering\"}") == 0);
  CHECK(metric(game, "governor_target{rule=\"steady\"}") == 5000);
  if (!spend_fixed_sum) CHECK(metric(game, "governor_multiplier{rule=\"steady\"}") == doctest::Approx(1.1));
}

TEST_CASE("metrics have the flows of this run however long it is, the wallets and the gap") {
  Game game(town_file(), Storage::database);
  report(game, "quests", 999);
  game.reopen();
  const Stat gold = game->stat("gold").value();
  REQUIRE((game->set_stat(game.ann, gold, 100) && game->set_stat(game.bob, gold, 300)));
  for (int day = 0; day < 10; ++day) {
    report(game, "quests", 70);
    report(game, "a \"fee\"", -20);
    sell_for(game, "ann", 10);
    REQUIRE(game->add_stat(game.ann, gold, 60));
    pass_and_store(game, 12h);
    pass_and_store(game, 12h);
  }
  REQUIRE(game->add_stat(game.bob, gold, 1800));
  const std::pair<const char*, double> expected[] = {
      {R"(faucets_total{currency="gold",source="quests"})", 700},
      {R"(faucets_total{currency="gold",source="shops"})", 100},
      {R"(sinks_total{currency="gold",source="a \"fee\""})", 200},
      {R"(money_supply{currency="gold"})", 700 + 2100},
      {R"(wealth_mean{currency="gold"})", 1400},
      {R"(wealth{currency="gold",percentile="10"})", 700},
      {R"(wealth{currency="gold",percentile="99"})", 2100},
      {R"(wealth_gini{currency="gold"})", (2100.0 - 700) / (2 * 2800)},
      {R"(unexplained_gap{currency="gold"})", 1800},
      {R"(alerts_total{kind="source_jump"})", 0}};
  for (const auto& each : expected)
    CHECK_MESSAGE(metric(game, each.first) == doctest::Approx(each.second), each.first);
  CHECK(!has(game->metrics().value(), "first_seen"));
}

}  // namespace
}  // namespace ducat::test
