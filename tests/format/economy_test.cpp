#include <filesystem>

#include "format/parsing.hpp"
#include "support/scratch.hpp"

namespace ducat::test {

TEST_CASE("an item's defaults follow from its price") {
  const model::Config config = loaded(R"(
    economy = { sell_ratio = 0.25, min_ratio = 0.5, max_ratio = 4, par_ratio = 0.75, currency = "pence" }
    [items]
    potion = { price = 200, id = 501, tags = ["red"] }
    axe = { price = 100, sell_price = 10, max_price = 1000, min_sell_price = 1, par_ratio = false }
    scrap = { sell_price = 3, resale_window = "0s", resale_scope = "market" }
    egg = { price = 10, sell_price = false, for_sale = false })");
  REQUIRE(config.items.size() == 4);
  CHECK(
      config.items[0] ==
      model::ItemDef{
          "potion", "501", "", {"red"}, 200, true, 50, 100, 800, 25, 200, "pence", model::forever, {}, 0.75});
  CHECK(config.items[1] == model::ItemDef{"axe", "", "", {}, 100, true, 10, 50, 1000, 1, 100, "pence"});
  constexpr double none = model::infinity;
  CHECK(
      config.items[2] ==
      model::ItemDef{
          "scrap", "", "", {}, {}, true, 3, 0, none, 0, none, "pence", 0, model::ResaleScope::market, 0.75});
  CHECK(!config.items[3].base(Side::buy));
  CHECK(!config.items[3].base(Side::sell));
  CHECK(config.items[1].origin.line == 5);
  CHECK(config.markets == std::vector<model::MarketDef>{{"main"}});
}

TEST_CASE("settings") {
  const std::map<std::string, std::string> wallets{{"gold", "gold"}};
  CHECK(loaded("").settings == model::Settings{.wallets = wallets});
  const model::Config config = loaded(R"([economy]
    start = 1970-01-02
    period_anchor = 1970-01-01T04:00:00.25+01:00
    flat_slippage = inf
    modifier_range = [0.75, 1.24]
    max_total = 2_000_000_000
    id_lifetime = "1d"
    offer_lifetime = "5s"
    max_leap = "1h"
    retention = "1w"
    payout_alert = 3
    outlier_alert = 7
    gap_alert = 0.5)");
  CHECK(config.settings == model::Settings{86'400'000,
                                           10'800'250,
                                           model::infinity,
                                           0.75,
                                           1.24,
                                           0,
                                           1000,
                                           2'000'000'000,
                                           86'400'000,
                                           5000,
                                           3'600'000,
                                           604'800'000,
                                           3,
                                           7,
                                           0.5,
                                           "UTC",
                                           {},
                                           wallets});
}

TEST_CASE("each rule gets its defaults, in the file's order") {
  const model::Config config = loaded(R"(
    items.a = { price = 1, id = 7 }
    segments.new = { below = { missions.mine = 2, "a.b" = 1 }, online = true }
    [rules]
    z = { type = "demand", items = [7], except = ["7"], min = 0, max = inf }
    y = { type = "demand", per_player = true }
    x = { type = "quota", factor = 1.1, quota = 5, for_segment = "new" }
    w = { type = "stock", target = 9, elasticity = -1, tags = [] }
    v = { type = "ladder", curve = "exponential" }
    u = { type = "random", factor = 2, seed = 9007199254740993 }
    t = { type = "standing", awards = [8, 4], add = -1, ties = "friendly" }
    s = { type = "fixed", factor = 2, side = "sell" })");
  std::string names;
  std::string sides;
  for (const model::RuleDef& rule : config.rules) {
    names += rule.name;
    sides += rule.side == model::Sides::both ? '2' : rule.side == model::Sides::buy ? 'b' : 's';
  }
  REQUIRE(names == "zyxwvuts");
  CHECK(sides == "2bb2b2bs");
  CHECK(config.rules[0] == model::RuleDef{"z", model::RuleType::demand, {false, {"a"}, {}, {}, {"a"}}});
  CHECK(config.rules[2].period == 86'400'000);
  CHECK(config.rules[3].initial == 9);
  CHECK(config.rules[3].response == model::Response{model::Response::Shape::elasticity, -1, 9, 1});
  CHECK(!config.rules[3].covers.everything);
  CHECK(config.rules[4].per_player);
  CHECK(config.rules[4].factor == 2);
  CHECK(!config.rules[4].period);
  CHECK(config.rules[5].seed == 9'007'199'254'740'993);
  CHECK(config.rules[6].ties == model::Ties::friendly);
  CHECK(config.segments[0].below == std::map<std::string, double>{{"a.b", 1}, {"missions.mine", 2}});
}

TEST_CASE("the map, crafting and loot") {
  const model::Config config = loaded(R"(
    items = { herb = { id = 1 }, potion = {} }
    markets = { port = { items = ["herb"], influence_per_coin = 0.5 }, keep = {} }
    places.ford = {}
    routes = [{ from = "port", to = "ford", cost = 2.5, one_way = true }]
    recipes.brew = { inputs = { 1 = 2, spark = 1 }, outputs = { potion = 1 }, cost = 5 }
    dice.raid = { faces = [{}, { spark = 2 }] }
    loot.hard = { roll = { raid = 2 }, at_most = { spark = 3 } })");
  CHECK(config.markets == std::vector<model::MarketDef>{{"port", {false, {"herb"}}, 0.5}, {"keep"}});
  CHECK(config.routes == std::vector<model::RouteDef>{{"port", "ford", 2.5, true}});
  CHECK(config.recipes ==
        std::vector<model::RecipeDef>{{"brew", {{"herb", 2}, {"spark", 1}}, {{"potion", 1}}, 5}});
  CHECK(config.dice.at(0).weights == std::vector<double>{1, 1});
  CHECK(config.loot == std::vector<model::LootDef>{{"hard", {{"raid", 2}}, {}, {{"spark", 3}}}});
}

TEST_CASE("a catalog is found beside its economy, and kept with it") {
  const Scratch scratch;
  const std::string path = scratch.write("e.toml",
                                         "\xEF\xBB\xBF[economy]\r\ncatalog = 'items.csv'\r\n"
                                         "[rules.r]\r\ntype = 'demand'\r\nitems = ['axe']\r\n");
  CHECK(all_of(format::read_economy(path).diagnostics) == path + ":2: error: the catalog: cannot read " +
                                                              scratch.path("items.csv") +
                                                              ": No such file or directory\n");
  scratch.write("items.csv", "name,price\naxe,5\n");
  const auto config = format::read_economy(path).result().value();
  CHECK(config->items.at(0).price == 5);
  std::filesystem::remove(scratch.path("items.csv"));
  CHECK(format::parse_economy(config->source).result().value()->items == config->items);

  check_says(all_of(format::read_economy(scratch.folder()).diagnostics), "Is a directory");
  check_says(all_of(format::read_economy(scratch.write("empty.toml", "")).diagnostics), "the file is empty");
  std::filesystem::resize_file(path, (32 << 20) + 1);
  check_says(all_of(format::read_economy(path).diagnostics), "larger than the limit of 32 MiB");
}

TEST_CASE("the starter economies load without a warning") {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(DUCAT_SOURCE_DIR "/integration/economies")) {
    if (file.path().extension() != ".toml") continue;
    const format::ParsedEconomy parsed = format::read_economy(file.path());
    REQUIRE(all_of(parsed.diagnostics).empty());
    CHECK(all_of(format::find_hazards(*parsed.config)).empty());
    ++count;
  }
  CHECK(count >= 6);
}

}  // namespace ducat::test
