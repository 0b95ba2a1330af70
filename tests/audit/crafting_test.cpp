// Loops through recipes, which no guard can see.
#include <doctest/doctest.h>

#include <algorithm>

#include "audit/economy.hpp"

namespace ducat::test {
namespace {

using lab::audit::Change;
using lab::audit::Findings;
using lab::audit::Verdict;

const std::string no_modifiers = "[economy]; modifier_range = [1, 1]\n";
const std::string gem_and_ore = "[items.gem]; price = 1000\n[items.ore]; price = 100\n";

/// The best, which must be by that method. The fixes must leave none.
lab::audit::Exploit crafting_loop(const std::string& tables, const std::string& method = "recipe") {
  INFO(tables);
  const Findings findings = audited(tables);
  REQUIRE(!findings.exploits.empty());
  CHECK(std::ranges::count(findings.exploits[0].methods, method) == 1);
  check_fixes_close_all(tables, findings);
  return findings.exploits[0];
}

/// 100 gold make 50 gems less the fee, and 10 gems make `ring_price` gold.
std::string two_currencies(const std::string& ring_price) {
  return no_modifiers + R"([items.ore]; price = 100; sell_price = false
[items.bar]
[items.ingot]; sell_price = 50; currency = 'gems'
[items.dust]; price = 10; sell_price = false; currency = 'gems'
[items.nail]; sell_price = 100
[items.charm]; sell_price = 10; currency = 'gems'
[recipes.a]; inputs = { ore = 1 }; outputs = { bar = 1 }; cost = 70
[recipes.b]; inputs = { bar = 1 }; outputs = { ingot = 1 }
[recipes.c]; inputs = { dust = 1 }; outputs = { ring = 1 }
[recipes.d]; inputs = { ore = 1 }; outputs = { nail = 1 }
[recipes.e]; inputs = { dust = 1 }; outputs = { charm = 1 }
[items.ring]; sell_price = )" +
         ring_price + "\n";
}

TEST_CASE("recipes") {
  const std::string ore = no_modifiers + gem_and_ore;
  const auto cut =
      crafting_loop(ore + "[recipes.cut]; inputs = { ore = 4 }; outputs = { gem = 1 }; cost = 30\n");
  CHECK(static_cast<double>(cut.loop.profit) == 70 * cut.loop.witness.back().command.lines.at(0).quantity);
  CHECK(cut.fix.changes == std::vector<Change>{{"items.gem", "sell_price", "430"}});
  // Nine ore make six gems by way of a good that no shop trades.
  crafting_loop(ore + R"([items.bar]
[recipes.cut]; inputs = { bar = 1 }; outputs = { gem = 3 }; cost = 1300
[recipes.smelt]; inputs = { ore = 3 }; outputs = { bar = 2 }
)");
  const auto doubled = crafting_loop(R"([items.gem]; sell_price = 10
[items.shard]
[recipes.split]; inputs = { gem = 1 }; outputs = { shard = 3 }
[recipes.fuse]; inputs = { shard = 2 }; outputs = { gem = 1 }
)");
  CHECK_FALSE(doubled.loop.needs.empty());
  const auto tooled = crafting_loop(
      ore + "[items.saw]\n[recipes.cut]; inputs = { ore = 1, saw = 1 }; outputs = { gem = 1, saw = 1 }\n");
  CHECK(tooled.loop.needs == model::Yield{{"saw", 1}});
}

TEST_CASE("the default modifiers open a recipe") {
  const std::string tables = gem_and_ore + "[recipes.cut]; inputs = { ore = 8 }; outputs = { gem = 1 }\n";
  CHECK(audited(no_modifiers + tables).exploits.empty());
  // Eight ore cost 400, and a sale may be doubled.
  CHECK(crafting_loop(tables, "modifier").fix.changes ==
        std::vector<Change>{{"items.gem", "sell_price", "200"}});
}

TEST_CASE("one set of prices closes loops that share goods, under rules without bounds") {
  const std::string tables = no_modifiers + gem_and_ore + R"([items.bar]; price = 700; sell_price = 350
[items.slag]; sell_price = 40
[recipes.smelt]; inputs = { ore = 3 }; outputs = { bar = 1, slag = 1 }
[recipes.cut]; inputs = { bar = 1, ore = 1 }; outputs = { gem = 1 }
[rules.r]; type = 'demand'; per_buy = 1.001; per_sell = 0.999
)";
  const Findings findings = audited(tables);
  CHECK(findings.exploits.size() == 2);
  CHECK(std::ranges::count(findings.fix.changes, Change{"items.ore", "min_price", "50"}) == 1);
  CHECK(std::ranges::count(findings.fix.changes, "false", &Change::value) == 0);
  for (const lab::audit::ItemVerdict& item : audited(with_changes(tables, findings.fix.changes)).items)
    CHECK(item.verdict == Verdict::proven_safe);
}

TEST_CASE("the fixes leave no loop that another has hidden") {
  const std::string tables = no_modifiers + R"([items.d]; price = 30; sell_price = 6; currency = 's'
[items.e]; price = 5; sell_price = 4; currency = 'g'
[recipes.grow]; inputs = { e = 2 }; outputs = { e = 3, d = 3 }
)";
  for (const lab::audit::ItemVerdict& item : audited(tables).items)
    CHECK(item.verdict == Verdict::exploitable);
  crafting_loop(tables);
}

TEST_CASE("a by-product that the shop refuses is thrown away") {
  for (const char* units : {"0", "1"}) {
    crafting_loop(no_modifiers + gem_and_ore + R"([items.slag]; sell_price = 1
[recipes.cut]; inputs = { ore = 1 }; outputs = { gem = 1, slag = 2 }
[rules.no_slag]; type = 'limit'; items = ['slag']; side = 'sell'; units = )" +
                  units + "\n");
  }
}

TEST_CASE("an ingredient is hauled from a market that only becomes cheaper") {
  const std::string towns = no_modifiers + R"([items.ore]; price = 100; sell_price = false
[items.bar]; sell_price = 80
[markets.town]
[markets.mine]; items = ['ore']
[recipes.smelt]; inputs = { ore = 1 }; outputs = { bar = 1 }
[rules.cheap]; markets = ['mine']; type = )";
  for (const char* rule :
       {"'fixed'; factor = 0.5; from = 2027-06-01T00:00:00Z; until = 2027-06-03T00:00:00Z\n",
        "'player'; stat = 'fame'; factor = 0.99; min = 0.5\n"}) {
    const Findings findings = audited(towns + rule);
    REQUIRE(findings.hauls.size() == 1);
    CHECK(findings.hauls[0].loop.witness.back().command.market == "town");
    check_fixes_close_all(towns + rule, findings);
  }
}

TEST_CASE("paying in one currency to be paid in another is no loop") {
  const Findings findings = audited(
      "[items.gem]; price = 1000\n[items.ore]; price = 1; currency = 'marks'\n"
      "[recipes.cut]; inputs = { ore = 1 }; outputs = { gem = 1 }\n");
  CHECK(verdict_on(findings, "gem").verdict == Verdict::proven_safe);
}

TEST_CASE("a loop through two currencies is found just where it gains") {
  // 170 gold buy five rings.
  for (const lab::audit::ItemVerdict& item : audited(two_currencies("34")).items)
    CHECK(item.verdict == Verdict::proven_safe);
  for (const char* ring_price : {"35", "1000"}) {
    const lab::audit::Exploit exploit = crafting_loop(two_currencies(ring_price), "exchange");
    CHECK(exploit.loop.other_stakes.size() == 1);
  }
  const Findings findings = audited(two_currencies("1000"));
  for (const char* item : {"nail", "charm"})
    CHECK(verdict_on(findings, item).verdict == Verdict::proven_safe);
}

}  // namespace
}  // namespace ducat::test
