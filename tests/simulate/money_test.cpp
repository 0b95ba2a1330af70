#include "simulate/studio.hpp"

using namespace ducat::test;
using doctest::Approx;

namespace {

void write_game(const Studio& studio, const std::string& rules, const std::string& scenario) {
  studio.write("e.toml", "items.ore.price = 100\n" + rules);
  studio.write("s.toml", "scenario.length = '10d'\n" + scenario);
}

}  // namespace

TEST_CASE("players report what they earn and pay outside the shops") {
  const Studio studio;
  write_game(
      studio, "rules.r = { type = 'signal', measure = 'flow', add = 1 }",
      "players.p = { count = 5, income = 70, upkeep = 30 }\nshocks.gift = { after = '2d', grant = 9 }");
  const std::string out = studio.run("simulate e.toml s.toml --seeds 1 --series --events events.jsonl").out;
  check_says(out, {R"("price","ore","main","buy",,9,1,140,)"});
  check_says(studio.read("events.jsonl"),
             {R"("source":"income","amount":70)", R"("source":"upkeep","amount":-30)",
              R"("source":"grants","amount":9)"});
}

TEST_CASE("the events of a simulation leave no gap, with costs in a currency and empty wallets") {
  const Studio studio;
  write_game(studio,
             "economy.wallets = { gold = 'gold', gems = 'gems' }\n"
             "vendors.v.listings = [{ item = 'ore', cost = { gems = 3 } }]",
             "players.p = { count = 5, income = { gold = 150, gems = 5 }, days_per_week = 4, "
             "wants.w = { per_hour = 1 } }");
  const Answer run = studio.ask("simulate e.toml s.toml --seeds 1 --events events.jsonl");
  REQUIRE(studio.run("replay e.toml events.jsonl --db game.db").exit_code == 0);
  const Answer flow = studio.ask("flow --db game.db");
  CHECK(run["money/gems/sinks/mean"] > 0);
  CHECK(flow["sources/source=shops&currency=gems/sinks"] == run["money/gems/sinks/mean"]);
  CHECK(flow["balance_totals/currency=gems/gap"] == 0);
  CHECK(flow["balance_totals/currency=gold/gap"] == 0);
}

TEST_CASE("trades between players keep the money whole, at prices that follow it") {
  const Studio studio;
  write_game(studio, "", R"(shocks.gift = { after = '5d', grant = 20000 }
players.p = { count = 50, wallet = 10000, trades.ore = { per_hour = 2, wallet_share = 0.01 } })");
  const Answer run = studio.ask("simulate e.toml s.toml --seeds 1 --events events.jsonl");
  CHECK(run["money/gold/supply/mean"] == 50 * 30'000);
  CHECK(!contains(studio.run("replay e.toml events.jsonl --json").out, "false"));
  int days = 0;
  for (const std::string& line :
       Answer::split(studio.run("simulate e.toml s.toml --series --json").out, '\n')) {
    const Answer row = Answer::parse(line);
    if (row.text("series") == "player_price")
      CHECK(row["mean"] == Approx(days++ < 5 ? 100 : 300).epsilon(0.05));
  }
  CHECK(days == 10);
}

TEST_CASE("a luxury is wanted only by the rich") {
  const Studio studio;
  write_game(studio, "",
             "players.p = { count = 1, income = 100, wants.w = { per_hour = 1, rich_at = 700 } }");
  const Answer run = studio.ask("simulate e.toml s.toml");
  CHECK(run["players/p/wanted/mean"] == 4);
  CHECK(run["players/p/wallet/gold/mean"] == 600);
}

TEST_CASE("a shock sets a named number while it lasts") {
  const Studio studio;
  const std::string rule = "rules.r = { type = 'signal', measure = 'number', signal = 'war', add = 10 }\n";
  write_game(studio, rule,
             "players.p.count = 1\nshocks.war = { after = '2d', lasts = '3d', signals.war = 5 }");
  CHECK(studio.ask("simulate e.toml s.toml")["prices/side=buy/average/mean"] == Approx(100 + 50 * 0.3));

  write_game(studio, rule + "rules.i = { type = 'signal', measure = 'index', add = 1 }",
             "players.p.count = 1");
  check_says(studio.run("simulate e.toml s.toml").err,
             {"'war', which no shock sets", "no kind of player has `trades`"});
  write_game(studio, rule,
             "players.p.trades.t = { per_hour = 1, wallet_share = 0 }\nshocks.s = { after = '1d', "
             "signals.war = nan }");
  check_says(studio.run("simulate e.toml s.toml").err,
             {"s.toml:2:", "wallet_share must be", "s.toml:3:", "signals.war must be"});
}
