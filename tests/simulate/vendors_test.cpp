#include "simulate/studio.hpp"

using namespace ducat::test;
using doctest::Approx;

namespace {

struct Town : Studio {
  Town() {
    write("e.toml", R"(
items = { arrow = {}, pelt = {}, helm = { price = 900 }, bar = { price = 5 }, map = { price = 50 }, cape = {} }
dice.wolf.faces = [{ pelt = 1 }]
loot.wolf.roll = { wolf = 1 }
vendors.fletcher = { markup = 2, listings = [{ item = "arrow", price = 10, bundle = 200 }, { item = "map", stock = 3 }] }
vendors.trapper.listings = [{ item = "pelt", sell_price = 4, currency = "gems" }]
vendors.smith.listings = [{ item = "helm", listing = "swap", price = 30, cost = { bar = 2, badge = 3 } }]
vendors.tailor.listings = [{ item = "cape", cost = { medal = 1 } }]
)");
    write("s.toml", R"(scenario.length = "5d"
[players.a]
count = 4
income = { gold = 1000, badge = 3 }
loot.wolf = 3
wants.arrows = { items = ["arrow"], per_hour = 400 }
wants.helms = { items = ["helm"], per_hour = 2 }
wants.maps = { items = ["map"], per_hour = 1, elasticity = 0 }
wants.capes = { items = ["cape"], per_hour = 1 }
)");
  }
};

}  // namespace

TEST_CASE_FIXTURE(Town, "players trade at vendors: bundles, stock, costs and currencies") {
  const Answer run = ask("simulate e.toml s.toml --seeds 1 --events events.jsonl");
  const double hours = 4 * 5;
  CHECK(run["prices/item=arrow&side=buy/units/mean"] == hours * 400);
  CHECK(run["prices/item=arrow&side=buy/average/mean"] == Approx(2 * 10.0 / 200));
  CHECK(run["prices/item=map&side=buy/units/mean"] == 3);
  CHECK(run["prices/item=helm&side=buy/units/mean"] == hours);  // the badges pay for one of the two
  CHECK(run["money/badge/sinks/mean"] == hours * 3);
  CHECK(run["money/gold/sinks/mean"] == hours * (2 * 20 + 30 + 2 * 5) + 3 * 100);
  CHECK(run["money/gold/faucets/mean"] == hours * 1000);
  CHECK(run["money/gems/faucets/mean"] == hours * 3 * 4);
  CHECK(run.text("prices/item=pelt (gems)/currency") == "gems");
  CHECK(run["players/a/unmet/mean"] == hours + (hours - 3) + hours);  // helms, maps and capes

  // The events replay, and cost the same again.
  REQUIRE(Studio::run("replay e.toml events.jsonl --db game.db").exit_code == 0);
  const Answer again = ask("backtest e.toml --db game.db");
  CHECK(again["changed"] == 0);
  CHECK(again["totals/currency=gold/spent/actual"] == run["money/gold/sinks/mean"]);
  CHECK(again["totals/currency=gems/earned/actual"] == hours * 3 * 4);
  CHECK(Studio::run("report --db game.db --out page.html").exit_code == 0);
  check_says(read("page.html"), {"pelt (gems)"});
}

TEST_CASE_FIXTURE(Town, "odds value loot at what vendors pay") {
  CHECK(ask("odds e.toml")["loot/wolf/worth/gems"] == 4);
}

TEST_CASE_FIXTURE(Studio, "check sees the prices that only listings have") {
  write("items.csv", "name,price\nink,\n");
  write("e.toml", R"(economy.catalog = "items.csv"
vendors.gorn.listings = [{ item = "ink", price = 10 }]
rules.d = { type = "demand", per_buy = 1.1 })");
  const Outcome checked = run("check e.toml");
  check_says(checked.out + checked.err, {"no bound to stop it raising the price of 'ink'"});
  CHECK(!contains(checked.out + checked.err, "never trades it"));
}
