#include <sys/stat.h>

#include <cmath>
#include <csignal>
#include <fstream>

#include "lab/simulate/chance.hpp"
#include "simulate/studio.hpp"

using namespace ducat::test;
using doctest::Approx;

namespace {

const std::string small_shop = R"(
items.potion = { price = 30, family = "potions" }
items.pelt = { sell_price = 7 }
dice.wolf.faces = [{ pelt = 1 }]
loot.wolf.roll = { wolf = 1 }
)";

Answer simulated(const std::string& economy, int days, const std::string& scenario,
                 const std::string& options = "--seeds 1") {
  const Studio studio;
  studio.write("e.toml", economy);
  studio.write("s.toml", "scenario.length = \"" + std::to_string(days) + "d\"\n" + scenario);
  return studio.ask("simulate e.toml s.toml " + options);
}

}  // namespace

TEST_CASE("steady habits give the faucets, sinks and hours that arithmetic gives") {
  const Answer run = simulated(small_shop, 5, R"([players.a]
count = 10
session = "2h"
wallet = 50
income = 100
upkeep = 10
loot.wolf = 3
wants.potions = { items = ["potion"], per_hour = 1 })",
                               "--seeds 3");
  const double hours = 10 * 5 * 2;
  for (const std::string end : {"low", "high"}) {
    CHECK(run["money/gold/faucets/" + end] == hours * (100 + 3 * 7));
    CHECK(run["money/gold/sinks/" + end] == hours * (10 + 30));
    CHECK(run["money/gold/supply/" + end] == 10 * 50 + hours * (121 - 40));
  }
  CHECK(run["money/gold/flows/type=sink&family=potions/coins/mean"] == hours * 30);
  CHECK(run["money/gold/sink_share/mean"] == Approx(40.0 / 121));
  CHECK(run["hours_to_afford/family=potions&players=a/average/mean"] == Approx(30.0 / 121));
  CHECK(run["players/a/unmet/mean"] == 0);
}

TEST_CASE("what was paid has the personal rules that the price lacks, and --top keeps the most traded") {
  const std::string economy = small_shop + "rules.own = { type = 'player', stat = 'level', add = 1 }";
  const std::string players = R"(
players.a = { count = 1, wallet = 9999, stats.level = 10, wants.w = { items = ["potion"], per_hour = 3, elasticity = 0 } }
players.b = { count = 1, wallet = 9999, stats.level = 50, wants.w = { items = ["potion"], per_hour = 1, elasticity = 0 } })";
  const Answer run = simulated(economy, 2, players, "--top 1");
  CHECK(run["prices/item=potion&side=buy/average/mean"] == 30);
  CHECK(run["prices/item=potion&side=buy/paid/mean"] == (3 * 40 + 80) / 4);
  CHECK_THROWS(run.at("prices/item=pelt"));
  CHECK_THROWS_WITH(simulated(economy, 2, players)["prices/item=pelt/paid/mean"],
                    "prices/item=pelt/paid/mean is null");
}

TEST_CASE("wants respond to price, and stop at a ceiling, a lifetime's need, a wallet or a limit") {
  const auto bought = [](const std::string& rule, const std::string& want, int wallet = 1'000'000) {
    const Answer run = simulated("items.a.price = 10\nrules.r = { " + rule + " }", 2,
                                 "[players.p]\ncount = 1\nwallet = " + std::to_string(wallet) +
                                     "\nwants.a = { per_hour = 16, " + want + " }");
    return run["prices/side=buy/units/mean"];
  };
  const std::string doubled = "type = 'fixed', factor = 2";
  CHECK(bought(doubled, "elasticity = 2") == 2 * 16 / 4);
  CHECK(bought(doubled, "elasticity = 2, fair_price = 40") == 2 * 16 * 4);
  CHECK(bought(doubled, "elasticity = 0, max_ratio = 1.9") == 0);
  CHECK(bought(doubled, "elasticity = 0, most = 20") == 20);
  CHECK(bought("type = 'ladder', curve = 'linear'", "elasticity = 0", 10 + 20 + 30 + 40 + 49) == 4);
  CHECK(bought("type = 'limit', units = 3, period = '1d'", "elasticity = 0") == 2 * 3);
}

TEST_CASE("shocks change income, take players away, bring others and hand out coins") {
  const Answer run = simulated(small_shop, 10, R"(
players.a = { count = 100, income = 100 }
players.b = { count = 10, wants.potions = { per_hour = 1, items = ["potion"] }, wallet = 1000 }
shocks.zone = { after = "2d", lasts = "3d", players = ["a"], income = 1.2 }
shocks.exodus = { after = "6d", players = ["a"], leave = 0.5, grant = 9 }
shocks.raid = { after = "9d", players = ["b"], wants = 3, families = ["potions"], arrive = 5 })");
  const double each_by_day_six = 3 * 100 + 3 * 120;
  CHECK(run["money/gold/flows/source=income/coins/mean"] == 100 * each_by_day_six + 50 * 4 * 100);
  CHECK(run["money/gold/flows/source=grants/coins/mean"] == 50 * 9);
  CHECK(run["money/gold/left/mean"] == 50 * each_by_day_six);
  CHECK(run["players/a/count/mean"] == 50);
  CHECK(run["prices/item=potion&side=buy/units/mean"] == 9 * 10 + 15 * 3);
}

TEST_CASE("arrivals, quitting, attendance and loot match their averages") {
  const Answer run = simulated(R"(items.axe.sell_price = 1
dice.raid.faces = [{}, { axe = 1 }, { axe = 1 }, { axe = 2 }, { monster = 1 }, { monster = 1 }]
loot.hard = { roll = { raid = 2 }, at_least = { axe = 2 }, at_most = { monster = 0 } })",
                               20, R"(
players.visitor = { arrivals = 100, stay = "4d", days_per_week = 0 }
players.raider = { count = 100, days_per_week = 3.5, variation = 0.2, loot.hard = 18 })",
                               "--seeds 4");
  CHECK(run["players/visitor/count/mean"] == Approx(100 * 4 * (1 - std::pow(0.75, 20))).epsilon(0.08));
  CHECK(run["players/visitor/count/low"] < run["players/visitor/count/high"]);
  CHECK(run["prices/item=axe/units/mean"] == Approx(100 * 10 * 18 * 28.0 / 36).epsilon(0.05));
}

TEST_CASE("sellers hold out for their price, and crafters stop when it no longer pays") {
  const std::string economy = R"(economy.resale_window = "0s"
items.herb = { price = 10, sell_price = false }
items.brew.sell_price = 256
rules.glut = { type = "demand", items = ["brew"], per_sell = 0.5 }
recipes.brew = { inputs = { herb = 2 }, outputs = { brew = 1 }, cost = 5 }
dice.d.faces = [{ brew = 1 }]
loot.d.roll = { d = 1 })";
  const Answer crafted = simulated(economy, 1, "players.p = { count = 1, wallet = 25, crafts.brew = 50 }");
  CHECK(crafted["money/gold/faucets/mean"] == 256 + 128 + 64 + 32);  // the next would fetch 16 and cost 25
  CHECK(crafted["money/gold/flows/source=crafting/coins/mean"] == 4 * 5);
  CHECK(crafted["players/p/earned_per_hour/gold/mean"] == 480 - 4 * 25);
  const Answer held = simulated(economy, 1, "players.p = { count = 1, loot.d = 9, sell_above = 0.5 }");
  CHECK(held["prices/item=brew/units/mean"] == 3);  // the average of four would be 120
}

TEST_CASE("rules see the players' hours, wallets, goods, stats, missions, groups and numbers") {
  const auto spent = [](const std::string& economy, const std::string& kind) {
    return simulated("items.a = { price = 100, sell_price = false }\n" + economy, 3,
                     "[players.p]\ncount = 1\nwallet = 1000\nwants.a = { per_hour = 1, elasticity = 0 }\n" +
                         kind)["money/gold/sinks/mean"];
  };
  CHECK(spent("segments.new.below.hours_played = 2\nrules.r = { type = 'fixed', for_segment = 'new', factor "
              "= 0.5 }",
              "") == 50 + 50 + 100);
  CHECK(spent("rules.r = { type = 'player', stat = 'gold', add = 0.1 }", "") == 200 + 180 + 162);
  CHECK(spent("rules.r = { type = 'player', stat = 'earned.gold', add = 1 }", "income = 5") ==
        105 + 110 + 115);
  CHECK(spent("rules.r = { type = 'player', stat = 'owns.{item}', factor = 2 }", "") == 100 + 200 + 400);
  CHECK(spent("rules.r = { type = 'player', stat = 'level', add = 1 }",
              "stats.level = 10\nstats_per_hour.level = 2") == 112 + 114 + 116);
  CHECK(spent("rules.r = { type = 'mission', mission = 'm', add = 1 }", "missions.m = 3") == 103 + 106 + 109);
  CHECK(spent("rules.r = { type = 'standing', awards = [8], add = -1 }", "group = 'red'\ninfluence = 1") ==
        3 * 92);
  CHECK(spent("segments.s.reported = true\nrules.r = { type = 'population', measure = 'count', segment = "
              "'s', add = 7 }",
              "segments = ['s']") == 3 * 107);
  CHECK(spent("", "modifier = 0.5\nbecomes = 'q'\nbecomes_after = '2h'\n[players.q]\nupkeep = 1") ==
        50 + 50 + 1);
}

TEST_CASE("each market and currency keeps its own books") {
  const Answer run =
      simulated(R"(items = { a.price = 10, b.price = 10, hat = { price = 2, currency = "gems" } }
markets.north.items = ["a", "hat"]
markets.south.items = ["b"])",
                4, R"([players.p]
count = 5
markets = ["north"]
income = { gold = 50, gems = 3 }
wants.tools = { items = ["a", "b"], per_hour = 2 }
wants.hats = { items = ["hat"], per_hour = 1 })");
  CHECK(run["prices/item=a&market=north&side=buy/units/mean"] == 20 * 2);
  CHECK(run["prices/item=b&market=south&side=buy/units/mean"] == 0);
  CHECK(run["money/gold/supply/mean"] == 20 * (50 - 20));
  CHECK(run["money/gems/supply/mean"] == 20 * (3 - 2));
}

TEST_CASE("time at bounds is counted, and the rules' shares add up to the price") {
  const Studio studio;
  studio.write("e.toml", R"(economy.start = 2026-01-05
items.a = { price = 100, max_price = 500 }
rules.tax = { type = "fixed", factor = 2 }
rules.war = { type = "fixed", factor = 9, max = 4, from = 2026-01-07, until = 2026-01-09 })");
  studio.write("s.toml", "scenario.length = '8d'\nplayers.p.count = 1");
  const Answer run = studio.ask("simulate e.toml s.toml");
  CHECK(run["prices/side=buy/time_at_bounds/mean"] == 0.25);
  CHECK(run["prices/side=buy/average/mean"] == Approx((6 * 200 + 2 * 500) / 8.0));
  CHECK(run["rules/war/time_at_bounds/mean"] == 1);
  // 2 × 4 adds 700, a third of it from the tax, and the bound takes 300 back.
  check_says(studio.run("simulate e.toml s.toml --series").out,
             {R"("rule_share","a","main","buy","tax",2,1,233.333)", R"("buy","war",2,1,466.666)",
              R"("price","a","main","buy",,2,1,500,500,500)"});
}

TEST_CASE("the example conserves money, repeats exactly, and its events replay to the same totals") {
  const Studio studio;
  studio.copy_examples();
  const std::string command = "simulate economy.toml scenario.toml ";
  const Answer run = studio.ask(command + "--seeds 1 --events events.jsonl");
  const auto gold = [&](const std::string& name) { return run["money/gold/" + name + "/mean"]; };
  CHECK(gold("left") > 0);
  CHECK(gold("supply") == gold("brought") + gold("faucets") - gold("sinks") - gold("left"));

  double replayed = 0;
  const Outcome replay = studio.run("replay economy.toml events.jsonl --json");
  CHECK(!contains(replay.out, "false"));
  for (const std::string& line : Answer::split(replay.out, '\n'))
    replayed += contains(line, "total") ? Answer::parse(line)["total"] : 0;
  CHECK(replayed == gold("faucets") - gold("flows/source=income/coins") + gold("sinks") -
                        gold("flows/source=upkeep/coins"));

  const std::string alone = studio.run(command + "--seeds 3 --threads 1 --json").out;
  CHECK(alone == studio.run(command + "--seeds 3 --threads 3 --json").out);
  CHECK(Answer::parse(alone)["money/gold/supply/low"] < Answer::parse(alone)["money/gold/supply/high"]);
}

TEST_CASE("chance is SplitMix64, seeded with that generator's first output") {
  ducat::lab::simulate::Chance chance(0);
  CHECK(chance() == 0xa706dd2f4d197e6f);
  CHECK(chance() == 0xb382a305f4414f5e);
}

TEST_CASE("a faulty scenario gets every error with its line, and an idle rule a warning") {
  const Studio studio;
  studio.write("e.toml", small_shop + "rules.r = { type = 'mission', mission = 'mine', slope = 1 }");
  studio.write("s.toml", R"(scenario.length = "36h"
[players.a]
incom = 5
loot.wlf = 1
session = "25h"
wants.x = { items = ["poton"], per_hour = -1 }
[shocks.late]
after = "900d"
players = ["b"])");
  const Outcome outcome = studio.run("simulate e.toml s.toml");
  CHECK(outcome.exit_code == 1);
  check_says(outcome.err,
             {"s.toml:1: error: scenario.length must be a whole number of days",
              "s.toml:3:", "did you mean 'income'?", "s.toml:4:", "did you mean 'wolf'?",
              "s.toml:5:", "did you mean 'potion'?", "per_hour must be", "s.toml:8:", "s.toml:9:"});
  studio.write("s.toml", "players.a.arrivals = 1000000");
  check_says(studio.run("simulate e.toml s.toml").err, {"over the limit of 5000000"});
  studio.write("s.toml", "players.a.count = 1");
  check_says(studio.run("simulate e.toml s.toml").err,
             {"warning: the rule 'r' waits for the mission 'mine'"});
  CHECK(studio.run("simulate e.toml s.toml --events ./e.toml --force").exit_code == 2);
}

TEST_CASE("Ctrl-C stops a simulation cleanly") {
  const Studio studio;
  studio.copy_examples();
  REQUIRE(mkfifo(studio.path("pipe").c_str(), 0600) == 0);
  DucatProcess process(
      Answer::split("simulate economy.toml scenario.toml --seeds 1 --events pipe --force", ' '),
      {studio.folder()});
  std::ifstream pipe(studio.path("pipe"));
  REQUIRE(pipe.get() == '{');  // it is under way, and cannot end before the pipe is read
  process.signal(SIGINT);
  pipe.ignore(std::numeric_limits<std::streamsize>::max());
  const Outcome outcome = process.finish();
  CHECK(outcome.exit_code == 130);
  CHECK(outcome.out.empty());
  check_says(outcome.err, {"interrupted"});
}
