#include <doctest/doctest.h>

#include <algorithm>

#include "audit/economy.hpp"

using namespace ducat;
using lab::audit::Findings;
using lab::audit::Verdict;
using test::verdict_on;

namespace {

const std::string gem = "[items.gem]; price = 1000; family = 'f'\n";
const std::string dust = "[items.dust]; price = 1; family = 'f'; par_ratio = 0.75\n";
const std::string rule = gem + "[rules.r]; type = ";
const std::string towns = "[markets.east]\n[markets.west]\n";

/// The default guard leaves no resale to search for, so these economies loosen it.
std::string loosened(const std::string& tables) {
  return tables.starts_with("[economy]") ? tables : tables + test::forgetful;
}

Findings audited(const std::string& tables, const lab::audit::Options& options = {}) {
  return test::audited(loosened(tables), options);
}

/// The gem has a loop by that method, and the fixes leave none.
lab::audit::Exploit loop_by(const std::string& method, const std::string& tables) {
  INFO(tables);
  const Findings findings = audited(tables);
  REQUIRE(verdict_on(findings, "gem").verdict == Verdict::exploitable);
  const lab::audit::Exploit& best = findings.exploits.at(0);
  CHECK(std::count(best.methods.begin(), best.methods.end(), method) == 1);
  test::check_fixes_close_all(loosened(tables), findings);
  return best;
}

/// What one unit gains, in a loop with one purchase and one sale.
double gain_a_unit(const lab::audit::Exploit& exploit) {
  return static_cast<double>(exploit.loop.profit) / exploit.loop.witness.back().command.lines.at(0).quantity;
}

}  // namespace

TEST_CASE("a shop that pays more than it charges is only slowed by a window") {
  const auto slowed = loop_by("wait", "[items.gem]; price = 100; sell_price = 101\n");
  CHECK(gain_a_unit(slowed) == 1);
  CHECK(slowed.loop.duration == 2 * model::hour);
  CHECK(slowed.fix.proven);
  CHECK(loop_by("round_trip", "[items.gem]; price = 100; sell_price = 101; resale_window = '0s'\n")
            .loop.duration == 0);
  loop_by("wait", "[items.gem]; price = 0; sell_price = 0.01\n");
}

TEST_CASE("buy, wait out the window, pump the family and sell") {
  const auto exploit = loop_by("pump", R"([items.gem]; price = 1000; family = 'f'
[items.minor]; price = 5; family = 'f'
[rules.item]; type = 'demand'; per_buy = 1.01; per_sell = 0.995
[rules.family]; type = 'demand'; per_buy = 1.0075; per_sell = 0.99625; scope = 'family'
)");
  std::vector<std::string> moves;
  for (const auto& step : exploit.loop.witness) {
    moves.push_back(name_of(step.command.type) + (" " + step.command.lines.at(0).item));
  }
  CHECK(moves == std::vector<std::string>{"buy gem", "buy minor", "sell gem", "sell minor"});
  CHECK(exploit.loop.needs.empty());
}

TEST_CASE("every kind of shared counter can be pumped") {
  const auto valued = loop_by(
      "pump",
      dust + rule + "'demand'; scope = 'family'; per_buy = 1.002; per_sell = 0.998; min = 0.9; max = 3\n");
  CHECK(valued.fix.changes ==
        std::vector<lab::audit::Change>{{"items.gem", "resale_window", R"("forever")"}});
  CHECK(valued.fix.proven);
  loop_by("pump", dust + rule +
                      "'quota'; scope = 'all'; quota = 50; factor = 1.01; mode = 'reset'; period = '1h'; max "
                      "= 3; min = 1\n");
  loop_by("pump",
          dust + rule + "'stock'; scope = 'family'; target = 900; factor = 0.998; max = 3; min = 0.9\n");
  loop_by("pump", dust + rule +
                      "'demand'; scope = 'family'; per_player = true; side = 'sell'; per_buy = 1.01; "
                      "half_life = '1m'; max = 3\n");
  // The price can only fall, so the loop is to dump first.
  const auto dumped = loop_by("pump", dust + rule +
                                          "'demand'; scope = 'family'; per_buy = 1.002; per_sell = 0.998; "
                                          "half_life = '1m'; max = 1; min = 0.2\n");
  CHECK(dumped.loop.needs.contains("dust"));
}

TEST_CASE("an item can pump itself") {
  // Only within one day, though the drift makes other dates look better.
  loop_by(
      "wait",
      "[items.gem]; price = 4; sell_price = 2.088\n"
      "[rules.q]; type = 'quota'; factor = 1.024; quota = 93; mode = 'reset'; min = 0.4144; max = 1.2625\n"
      "[rules.r]; type = 'random'; factor = 1.0364; seed = 3; min = 0.907; max = 1.3885\n");
  loop_by("wait", rule + "'demand'; per_buy = 1.01\n");
  loop_by("wait", rule + "'demand'; per_buy = 0.99; min = 0.3; side = 'buy'\n");
  loop_by("wait", rule + "'ladder'; curve = 'linear'; side = 'sell'\n");
  loop_by("wait", rule + "'quota'; quota = 100; factor = 1.02; min = 0.3; max = 1; side = 'buy'\n");
}

TEST_CASE("a little at each visit, then a lot as the pump") {
  // Ten a day cost 1000 and sell for 1200 at the cap, which 23 more reach. Those cost 41,430 and sell for
  // 27,600.
  const std::string cheap = "[items.gem]; price = 1000; sell_price = 400\n[rules.r]; type = ";
  const std::string quota = "'quota'; mode = 'reset'; quota = 10; factor = 1.05; min = 1; max = 3\n";
  const auto bought = loop_by("pump", cheap + quota);
  CHECK(bought.loop.needs.empty());
  CHECK(bought.loop.duration >= 5 * model::day);
  CHECK(bought.loop.story.size() <= 6);
  CHECK(audited(cheap + quota, {.horizon = 2 * model::day}).exploits.empty());
  loop_by("pump", cheap + "'quota'; mode = 'smooth'; quota = 0.2; factor = 1.05; min = 0.5; max = 3\n");

  // The 52 that reach the floor fetch 500 (1 - 0.98^52) / 0.02 = 16,256, and cost 18,200 to buy back.
  const auto sold =
      loop_by("pump", rule + "'demand'; per_buy = 1; per_sell = 0.98; half_life = '1d'; min = 0.35\n");
  CHECK(sold.loop.needs.contains("gem"));
  CHECK(sold.loop.witness.back().command.type == model::EventType::buy);
}

TEST_CASE("the item's own pump also serves goods that came another way") {
  // At the cap of 3 a gem sells for 1200. Buying it up to there costs 2000 / ln 3 = 1820 a unit on average.
  const std::string pumped =
      "[items.gem]; price = 1000; sell_price = 400\n"
      "[rules.r]; items = ['gem']; type = 'demand'; per_buy = 1.02; per_sell = 1; min = 1; max = 3";
  CHECK(verdict_on(audited(pumped + "\n"), "gem").verdict == Verdict::no_loop_found);
  // A friend's first nine cost 1084 each, so some 35 friends pay for one player's pump.
  loop_by("collusion", pumped + "; per_player = true; side = 'both'\n");
  const Findings crafted = audited(
      pumped + "\n[items.ore]; price = 900\n[recipes.cut]; inputs = { ore = 1 }; outputs = { gem = 1 }\n");
  CHECK(crafted.exploits.at(0).methods.at(0) == "recipe");
}

TEST_CASE("dates and drift") {
  const auto sale = loop_by("wait", rule +
                                        "'fixed'; side = 'both'; factor = 0.4; from = 2029-01-06T00:00:00Z; "
                                        "until = 2029-01-08T00:00:00Z\n");
  CHECK(gain_a_unit(sale) == 100);
  loop_by(
      "wait",
      rule +
          "'fixed'; factor = 0.4; from = 2020-01-04T00:00:00Z; until = 2020-01-05T00:00:00Z; every = '1w'\n");
  loop_by("wait", rule + "'random'; factor = 1.2; seed = 1; min = 0.5; max = 2\n");
  CHECK(loop_by("wait", rule + "'time'; factor = 0.99\n").loop.needs.contains("gem"));
  // 1.01^70 is just over 2.
  const std::string rising = rule + "'time'; factor = 1.01\n";
  CHECK(loop_by("wait", rising).loop.duration > 69 * model::day);
  CHECK(audited(rising, {.horizon = 69 * model::day}).exploits.empty());
}

TEST_CASE("players with different prices") {
  const std::string vip = "[segments.vip]; at_least = { level = 60 }; online = true\n";
  CHECK(gain_a_unit(
            loop_by("personal_price", vip + rule + "'fixed'; factor = 0.45; for_segment = 'vip'\n")) == 50);
  loop_by("personal_price",
          vip + rule + "'fixed'; factor = 0.45; for_segment = 'vip'; from = 2026-03-01T00:00:00Z\n");
  loop_by("personal_price", "[segments.new]; below = { hours_played = 12 }\n" + rule +
                                "'fixed'; factor = 0.4; for_segment = 'new'; side = 'both'\n");
  loop_by("personal_price", rule + "'player'; stat = 'gold'; add = 0.01; side = 'both'\n");
  loop_by("personal_price",
          rule + "'player'; stat = 'owns.{item}'; per_stat = 'level'; factor = 0.99; min = 0.4\n");
  loop_by("personal_price", rule + "'player'; stat = 'missions.heist'; factor = 0.9; min = 0.4\n");
  CHECK(gain_a_unit(loop_by("personal_price", rule + "'standing'; awards = [60, 30, 10]; slope = -0.01\n")) ==
        100);
  // Each player's first costs 450, and the second 900.
  const auto crew = loop_by(
      "wait", rule + "'fixed'; factor = 0.45; side = 'buy'\n[rules.l]; type = 'ladder'; curve = 'linear'\n");
  CHECK(crew.loop.profit >= 50);
}

TEST_CASE("changes in the world") {
  loop_by("world_change", rule + "'mission'; mission = 'mine'; factor = 1.01; max = 3\n");
  loop_by("world_change", rule + "'mission'; mission = 'mine'; measure = 'percent'; slope = -0.006\n");
  loop_by("world_change", rule +
                              "'population'; measure = 'mean'; stat = 'gold'; pivot = 1000; elasticity = "
                              "0.5; max = 3; min = 1\n");
  loop_by(
      "world_change",
      rule + "'population'; measure = 'sum'; stat = 'gold'; growth = '1w'; slope = 1; max = 3; min = 1\n");
  loop_by("world_change", "[segments.on]; reported = true\n" + rule +
                              "'population'; measure = 'count'; segment = 'on'; slope = 0.001\n");
}

TEST_CASE("every modifier that orders may carry counts") {
  const std::string economy = "[economy]; resale_window = '1h'";
  CHECK(gain_a_unit(loop_by("modifier", economy + "\n" + gem)) == 2 * 500 - 1000 / 2);
  CHECK(gain_a_unit(loop_by("modifier", economy + "; modifier_range = [0.7, 1.5]\n" + gem)) == 50);
  CHECK(verdict_on(audited(economy + "; modifier_range = [0.75, 1.5]\n" + gem), "gem").verdict ==
        Verdict::proven_safe);
}

TEST_CASE("flat orders") {
  const std::string demand = rule + "'demand'; per_buy = 1.01; per_sell = 0.9901\n";
  const std::string economy = "[economy]; resale_window = '1h'; modifier_range = [1, 1]";
  CHECK(verdict_on(audited(demand), "gem").verdict == Verdict::no_loop_found);
  loop_by("flat", economy + "; flat_slippage = inf\n" + demand);
  loop_by("flat", economy + "; sell_ratio = 0.95\n" + demand);
}

TEST_CASE("a budget rules out what players cannot afford") {
  const std::string dear = "[items.gem]; price = 1000; sell_price = 1100\n";
  CHECK(audited(dear, {.budget = 999}).exploits.empty());
  const auto loop = audited(dear, {.budget = 7500}).exploits.at(0).loop;
  CHECK(loop.stake == 7000);
  CHECK(loop.profit == 700);
}

TEST_CASE("hauls are set apart") {
  for (const std::string& tables :
       {towns + rule + "'fixed'; side = 'both'; factor = 3; markets = ['west']\n",
        gem + "[items.ore]; price = 1\n[markets.east]; items = ['ore']\n[markets.west]; items = ['gem']\n"
              "[recipes.cut]; inputs = { ore = 1 }; outputs = { gem = 1 }\n"}) {
    const Findings findings = audited(tables);
    CHECK(findings.exploits.empty());
    CHECK(verdict_on(findings, "gem").verdict == Verdict::proven_safe);
    REQUIRE(findings.hauls.size() == 1);
    CHECK(findings.hauls[0].loop.witness.front().command.market == "east");
    CHECK(findings.hauls[0].loop.witness.back().command.market == "west");
    CHECK(findings.hauls[0].loop.duration == 0);
    test::check_fixes_close_all(loosened(tables), findings);
  }
}

TEST_CASE("a shop that is shut hides no haul") {
  const std::string tables = R"([items.ink]; price = 10; sell_price = 8
[markets.closed]
[markets.cheap]
[markets.dear]
[rules.dear]; type = 'fixed'; markets = ['dear']; side = 'both'; factor = 2
[rules.shut]; type = 'limit'; markets = ['closed']; units = 0
)";
  const lab::audit::Exploit haul = audited(tables).hauls.at(0);
  CHECK(haul.loop.witness.front().command.market == "cheap");
  CHECK(gain_a_unit(haul) == 16 - 10);
  const Findings by_default = test::audited(tables);
  CHECK(by_default.hauls.empty());
  CHECK(verdict_on(by_default, "ink").guarded == lab::audit::Guarded::prices);
}

TEST_CASE("a pump in another market reaches this one by spill-over") {
  loop_by("pump",
          "routes = [{ from = 'east', to = 'ford', cost = 1 }, { from = 'ford', to = 'west', cost = 1 }]\n" +
              towns + "[places.ford]\n" + dust + rule +
              "'demand'; scope = 'all'; per_buy = 1.01; per_sell = 0.99; max = 3; spill = 0.9; "
              "spill_half_cost = 9\n");
}

TEST_CASE("alike items share a search and a fix") {
  std::string tables =
      dust + "[rules.r]; type = 'quota'; scope = 'all'; quota = 9; factor = 1.01; max = 3; min = 1\n";
  for (const char* name : {"a", "b", "\"c d\""}) tables += std::string("[items.") + name + "]; price = 500\n";
  const Findings findings = audited(tables);
  REQUIRE(findings.exploits.size() == 1);
  CHECK(findings.exploits[0].items == std::vector<std::string>{"a", "b", "c d"});
  test::check_fixes_close_all(loosened(tables), findings);
}

TEST_CASE("a search that is cut short says so") {
  const std::string tables =
      dust + rule + "'demand'; scope = 'family'; per_buy = 1.002; min = 0.9; max = 2.1\n";
  const lab::audit::ItemVerdict hasty = verdict_on(audited(tables, {.effort = 1e-4}), "gem");
  CHECK(hasty.verdict == Verdict::no_loop_found);
  CHECK(hasty.reason.find("cut short") != std::string::npos);
  CHECK(verdict_on(audited(tables), "gem").verdict == Verdict::exploitable);
}
