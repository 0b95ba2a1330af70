#include "cli/desk.hpp"

using namespace ducat::test;

TEST_CASE("init never replaces a file unless forced") {
  const Desk desk;
  desk.write("economy.toml", "mine");
  CHECK(desk.error({"init"}) == "io_error");
  CHECK(desk.read("economy.toml") == "mine");
  CHECK(desk.json({"init", "--force"})["template"] == "starter");
  CHECK(contains(desk.read("economy.toml"), "[economy]"));
  CHECK(desk.error({"init", "no/such/folder.toml"}) == "io_error");
}

TEST_CASE("every starter is free of warnings, and pays less than it charges") {
  const Desk desk;
  const Json starters = desk.json({"init", "--list"})["templates"];
  CHECK(starters.size() >= 6);
  for (const Json& starter : starters) {
    const std::string name = starter["name"];
    CAPTURE(name);
    desk.text({"init", name, "--template", name});
    CHECK(!contains(desk.read(name), "\nresale_window = "));
    CHECK(contains(desk.read(name), "\nmax_ratio = "));
    CHECK(desk.json({"check", name})["warnings"] == Json::array());
    const Json prices = desk.json({"prices", name, "--all-markets"})["prices"];
    CHECK(!prices.empty());
    for (const Json& row : prices)
      CHECK((row["buy"].is_null() || row["sell"].is_null() || row["sell"] < row["buy"]));
  }
}

TEST_CASE("check reports every error at once, with its line") {
  const Desk desk;
  desk.write("bad.toml", "[items.a]\nprice = -1\n\n[items.b]\nprize = 5\n");
  const Outcome outcome = desk.run({"check", "bad.toml", "--json"});
  CHECK(outcome.exit_code == 1);
  const Json errors = Json::parse(outcome.out)["errors"];
  REQUIRE(errors.size() == 2);
  CHECK(errors[0]["line"] == 2);
  CHECK(errors[1]["line"] == 5);
  CHECK(contains(desk.run({"check", "bad.toml"}).out, "bad.toml:5: error:"));
  CHECK(desk.run({"check", "missing.toml"}).exit_code == 1);
  CHECK(desk.error({"prices", "bad.toml"}) == "bad_config");
}

TEST_CASE("check warns of a rule without bounds, which fails only --strict") {
  const Desk desk;
  desk.write("wild.toml", "[items.a]\nprice = 5\n[rules.wild]\ntype = \"demand\"\nper_buy = 1.1\n");
  CHECK(!desk.json({"check", "wild.toml"})["warnings"].empty());
  CHECK(desk.run({"check", "wild.toml", "--strict"}).exit_code == 1);
}

TEST_CASE("an economy file alone gives quotes, prices and explanations") {
  const Desk desk;
  CHECK(desk.json({"quote", "shop.toml", "potion", "3"})["total"] == walked(100, 0, 3));
  CHECK(desk.json({"quote", "shop.toml", "7", "3", "--flat"})["total"] == 300);
  CHECK(desk.json({"quote", "shop.toml", "potion", "2", "potion", "1"})["total"] == 201 + walked(100, 2, 1));
  CHECK(desk.json({"quote", "shop.toml", "pelt", "4", "--side", "sell", "--quality", "0.5"})["total"] == 50);
  CHECK(desk.json({"quote", "shop.toml", "sword", "--modifier", "0.9"})["total"] == 450);
  CHECK(desk.error({"quote", "shop.toml", "pelt"}) == "not_traded");
  CHECK(desk.error({"quote", "shop.toml", "potion", "0"}) == "bad_quantity");
  CHECK(desk.error({"quote", "shop.toml", "nothing"}) == "unknown_item");
  CHECK(desk.error({"quote", "shop.toml", "potion", "--market", "moon"}) == "unknown_market");
  CHECK(desk.error({"prices", "shop.toml", "--modifier", "9"}) == "bad_modifier");
  CHECK(desk.error({"prices", "shop.toml", "--at", "2020-01-01"}) == "bad_argument");

  CHECK(desk.json({"prices", "shop.toml", "--family", "potions", "--all-markets"})["prices"].size() == 4);
  const Json pelt = desk.json({"prices", "shop.toml", "pelt"})["prices"].at(0);
  CHECK(pelt["buy"].is_null());
  CHECK(pelt["buy_error"] == "not_traded");
  CHECK(pelt["sell"] == 25);
  const Json explained = desk.json({"explain", "shop.toml", "pelt"});
  CHECK(!explained.contains("buy"));
  CHECK(explained["sell"]["total"] == 25);
}

TEST_CASE("columns line up by display width") {
  const Desk desk;
  desk.write("wide.toml", "[items.\"回復薬\"]\nprice = 10\n[items.\"épée\"]\nprice = 2000\n");
  const Words lines = lines_of(desk.text({"prices", "wide.toml"}));
  REQUIRE(lines.size() == 4);
  CHECK(lines[1] == "item      buy   sell  currency");
  CHECK(lines[2] == "回復薬     10      5  gold");
  CHECK(lines[3] == "épée    2,000  1,000  gold");
}
