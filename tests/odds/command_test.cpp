#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "cli/process/process.hpp"

using doctest::Approx;
using ducat::test::contains;
using ducat::test::run_ducat;
using nlohmann::json;

namespace {

const std::string dungeon = R"(
economy.start = 2026-01-05T00:00:00Z
items.axe.price = 45
items.gem = { price = 10, id = 7 }
items.medal = { price = 8, sell_price = false, currency = "honour" }
rules.glut = { type = "demand", per_sell = 0.5 }
rules.duty = { type = "fixed", side = "both", factor = 2, markets = ["keep"] }
dice.raid.faces = [{}, { axe = 1 }, { axe = 1 }, { axe = 2 }, { monster = 1 }, { monster = 1 }]
dice.chest = { faces = [{ axe = 1, medal = 1 }, { "7" = 1 }], weights = [9, 1] }
loot.raid.roll = { raid = 2 }
loot.hard_raid = { roll = { raid = 2 }, at_least = { axe = 2 }, at_most = { monster = 0 } }
[markets.port]
[markets.keep]
)";

struct OddsCommand {
  ducat::test::Outcome run(std::vector<std::string> options, const std::string& toml = dungeon) const {
    options.insert(options.begin(), {"odds", scratch.write("dungeon.toml", toml)});
    return run_ducat(options);
  }
  /// The number at a JSON pointer.
  double number(const char* pointer, std::vector<std::string> options = {}) const {
    options.emplace_back("--json");
    const auto outcome = run(options);
    REQUIRE_MESSAGE(outcome.exit_code == 0, outcome.err);
    return json::parse(outcome.out).at(json::json_pointer(pointer)).get<double>();
  }

  ducat::test::Scratch scratch;
};

}  // namespace

TEST_CASE_FIXTURE(OddsCommand, "odds gives the chances of two raid dice") {
  CHECK(number("/loot/raid/chance_of/monster") == Approx(20.0 / 36));
  CHECK(number("/loot/raid/chance_of/axe") == Approx(27.0 / 36));
  CHECK(number("/loot/raid/expected/monster") == Approx(2.0 / 3));
  CHECK(number("/loot/hard_raid/chance") == Approx(11.0 / 36));
  CHECK(number("/loot/hard_raid/expected/axe") == Approx(28.0 / 36));
  CHECK(number("/loot/hard_raid/expected/monster") == 0);
  CHECK(number("/dice/raid/chance_of/axe") == Approx(0.5));

  const std::string text = run({"--loot", "hard_raid"}).out;
  CHECK(contains(text, "Loot hard_raid: succeeds 30.56%, worth 17.5 gold"));
  CHECK_FALSE(contains(text, "chest"));
}

TEST_CASE_FIXTURE(OddsCommand, "odds values a roll at the shop's prices, in each currency") {
  CHECK(number("/dice/chest/worth/gold") == Approx(0.9 * 22.5 + 0.1 * 5));  // the gem, by its id
  CHECK(number("/dice/chest/worth/honour") == 0);
  CHECK(number("/dice/chest/worth/gold", {"--market", "keep"}) == Approx(0.9 * 45 + 0.1 * 10));

  const std::string database = scratch.path("dungeon.db");
  const auto events = scratch.write("events.jsonl", R"({"type":"sell","player":"ann","item":"axe"})");
  REQUIRE(run_ducat({"replay", scratch.write("first.toml", dungeon), events, "--db", database}).exit_code ==
          0);
  CHECK(number("/dice/chest/worth/gold", {"--db", database}) == Approx(0.9 * 11.25 + 0.1 * 5));
}

TEST_CASE_FIXTURE(OddsCommand, "odds suggests prices in proportion to rarity") {
  const double half_a_roll = (0.9 * 45 + 0.1 * 10) / 2;
  CHECK(number("/dice/chest/suggested_price/axe") == Approx(half_a_roll / 0.9));
  CHECK(number("/dice/chest/suggested_price/gem") == Approx(half_a_roll / 0.1));
  CHECK(number("/dice/chest/suggested_price/medal") == Approx(8));
  CHECK(number("/dice/chest/suggested_price/gem", {"--roll-price", "200"}) == Approx(1000));
}

TEST_CASE_FIXTURE(OddsCommand, "odds keeps names as text, and says what it cannot do") {
  const std::string item = "items.axe.price = 1\n";
  const std::string text = run({}, item + R"(dice.d.faces = [{ "\u001b[2J" = 1 }])").out;
  CHECK(contains(text, "[2J"));
  CHECK_FALSE(contains(text, "\x1b"));
  CHECK(contains(run({}, item).out, "no [dice.NAME]"));
  CHECK(contains(run({"--loot", "boss"}).err, "no loot table 'boss'"));
  CHECK(contains(run({"--market", "moon"}).err, "'moon'"));

  const auto huge = run({}, item + "dice.d.faces = [{ a = 1 }]\nloot.hoard.roll = { d = 1000000000 }");
  CHECK(huge.exit_code == 1);
  CHECK(contains(huge.err, "hoard"));
}
