#include "simulate/studio.hpp"

using namespace ducat::test;

namespace {

const std::string played_shop = R"(economy.resale_window = "0s"
items.potion = { price = 100, family = "potions" }
items.sword = { price = 1000, family = "arms" }
segments.veterans.at_least.level = 50
)";

struct PlayedStudio : Studio {
  PlayedStudio() {
    write("old.toml", played_shop);
    write("events.jsonl", R"({"at":"2026-01-05T00:00:00Z","type":"stats","player":"ann","set":{"level":60}}
{"type":"buy","player":"ann","item":"potion","quantity":3,"limit":300}
{"type":"buy","player":"bob","lines":[{"item":"potion"},{"item":"sword"}]}
{"at":"2026-01-06T00:00:00Z","type":"sell","player":"bob","item":"sword"}
{"type":"buy","player":"bob","item":"potion","quantity":2,"id":"x"}
{"type":"refund","id":"x"}
{"at":"2026-01-07T00:00:00Z","type":"buy","player":"cy","item":"potion","paid":70}
)");
    REQUIRE(run("replay old.toml events.jsonl --db game.db").exit_code == 0);
  }

  Answer under(const std::string& economy, const std::string& options = "") const {
    write("new.toml", economy);
    return ask("backtest new.toml --db game.db" + options);
  }
};

}  // namespace

TEST_CASE_FIXTURE(PlayedStudio, "a backtest shows who would have paid what, net of refunds") {
  const std::string taxed =
      played_shop + "rules.tax = { type = 'fixed', families = ['potions'], factor = 1.5 }";
  const Answer answer = under(taxed);
  CHECK(answer["orders"] == 5);
  CHECK(answer["changed"] == 4);
  CHECK(answer["past_limit"] == 1);
  CHECK(answer["totals/currency=gold/spent/actual"] == 300 + 1100 + 70);
  CHECK(answer["totals/currency=gold/spent/repriced"] == 450 + 1150 + 150);
  CHECK(answer["totals/currency=gold/earned/repriced"] == 500);
  CHECK(answer["players/player=ann/gain"] == -150);
  CHECK(answer["players/player=bob/gain"] == -50);
  CHECK(answer["segments/segment=veterans/spent/repriced"] == 450);
  CHECK(answer["families/family=arms/gain"] == 0);
  CHECK(answer["items/item=potion/spent/repriced"] == 5 * 150);
  CHECK(under(taxed, " --since 2026-01-06 --until 2026-01-07")["orders"] == 2);
  check_says(run("backtest new.toml --db game.db --orders").out,
             {R"("buy","ann","main","potion",3,300,450,)", R"("refund","bob","main","potion",2,200,300,)"});
  check_says(run("backtest new.toml --db game.db").out, {"4 of 5 orders", "+50%"});
}

TEST_CASE_FIXTURE(PlayedStudio, "the new rules count earlier orders, even those before --since") {
  const Answer answer = under(played_shop + "rules.d = { type = 'demand', items = ['potion'], per_buy = 2 }",
                              " --since 2026-01-07");
  CHECK(answer["totals/currency=gold/spent/repriced"] == 100 * 16);  // four were bought and kept
}

TEST_CASE_FIXTURE(PlayedStudio, "orders that cannot be compared are counted by cause") {
  const Answer answer =
      under("items.potion.price = 100\nrules.l = { type = 'limit', units = 2, per_player = true }");
  CHECK(answer["refused/limit_reached"] == 1);
  CHECK(answer["refused/unknown_item"] == 2);
  CHECK(answer["orders"] == 2);
  CHECK(under("economy.currency = 'gems'\nitems = { potion.price = 1, sword.price = 1 }")
            ["refused/other_currency"] == 6);
  check_says(run("backtest old.toml --db game.db --since 2030-01-01").err, {"nothing in that period"});
  CHECK(run("backtest old.toml --db missing.db").exit_code == 1);
  CHECK(!has("missing.db"));
}

TEST_CASE_FIXTURE(PlayedStudio, "a file that renames an item or market still gets its orders") {
  write("ids.toml", "items = { potion = { price = 100, id = 7 }, sword.price = 1000 }");
  REQUIRE(run("apply ids.toml --db game.db").exit_code == 0);
  const Answer answer = under(R"(items.tonic = { price = 200, id = 7 }
items.blade = { price = 3000, renamed_from = "sword" }
markets.town.renamed_from = "main")");
  CHECK(answer["orders"] == 5);
  CHECK(answer["items/item=tonic/spent/repriced"] == 5 * 200);
  CHECK(answer["items/item=blade/spent/repriced"] == 3000);
}

TEST_CASE_FIXTURE(PlayedStudio, "operators' changes are left out unless asked for") {
  REQUIRE(run("pin sword --buy 5 --db game.db --why sale").exit_code == 0);
  write("more.jsonl", R"({"at":"2026-01-08T00:00:00Z","type":"buy","player":"di","item":"sword"})");
  REQUIRE(run("replay old.toml more.jsonl --db game.db").exit_code == 0);
  const Answer without = under(played_shop);
  CHECK(without["admin_left_out"] == 1);
  CHECK(without["players/player=di/gain"] == 5 - 1000);
  CHECK(under(played_shop, " --keep-admin")["players/player=di/gain"] == 0);
}

TEST_CASE_FIXTURE(PlayedStudio, "an order's units are its quantity, as in every other list of trades") {
  CHECK(Answer::parse(Answer::split(run("backtest old.toml --db game.db --orders --json").out, '\n')
                          .at(0))["quantity"] == 3);
}

TEST_CASE("a long history costs the same under its own economy") {
  const Studio studio;
  studio.copy_examples();
  studio.ask("simulate economy.toml scenario.toml --seeds 1 --events events.jsonl");
  REQUIRE(studio.run("replay economy.toml events.jsonl --db game.db").exit_code == 0);
  const Answer answer = studio.ask("backtest economy.toml --db game.db --top 1");
  CHECK(answer["orders"] > 10'000);
  CHECK(answer["changed"] == 0);
}

TEST_CASE_FIXTURE(Studio, "a vendor's mixed carts, buy-backs, stock, accounts and renames are run again") {
  const auto economy = [](const std::string& cape, const std::string& more = "") {
    return "items = { ink = { price = 10 }, cape = { price = 80 } }\nvendors.other.listings = [{ item = "
           "'ink' }]\n"
           "vendors.gorn.listings = [{ item = 'ink', stock = 2 }, { item = 'cape', " +
           cape + " }]\n" + more;
  };
  write("old.toml", economy("price = 3, currency = 'gems'"));
  write("events.jsonl", R"({"at":"2026-01-05T00:00:00Z","type":"account","player":"ann","account":"x"}
{"type":"stock","vendor":"gorn","item":"ink","units":1}
{"type":"buy","player":"ann","vendor":"gorn","lines":[{"item":"ink"},{"item":"cape","quantity":2}]}
{"type":"sell","player":"ann","vendor":"other","item":"ink","quantity":3,"id":"s"}
{"type":"buy_back","id":"s","quantity":2}
{"type":"rename","player":"ann","to":"anna"}
{"at":"2026-01-07T00:00:00Z","type":"buy","player":"anna","vendor":"other","item":"ink","quantity":4}
)");
  REQUIRE(run("replay old.toml events.jsonl --db game.db").exit_code == 0);
  write("new.toml", economy("price = 5, currency = 'gems'"));
  const Answer answer = ask("backtest new.toml --db game.db");
  CHECK(answer["orders"] == 3);
  CHECK(answer["changed"] == 1);
  CHECK(answer["other_left_out"] == 0);
  CHECK(answer["totals/currency=gems/spent/actual"] == 2 * 3);
  CHECK(answer["totals/currency=gems/spent/repriced"] == 2 * 5);
  CHECK(answer["totals/currency=gold/earned/repriced"] == (3 - 2) * 5);
  CHECK(answer["players/player=anna&currency=gold/spent/repriced"] == 10 + 4 * 10);

  write("new.toml", economy("price = 5"));
  CHECK(ask("backtest new.toml --db game.db")["refused/other_currency"] == 1);

  write("new.toml",
        economy("price = 3, currency = 'gems'",
                "rules.q = { type = 'quota', quota = 1, factor = 1.1, period = '1d', vendors = ['other'] }"));
  CHECK(ask("tune new.toml --db game.db")["quotas/q/suggested"] == 4.0 / 2);
}

TEST_CASE_FIXTURE(Studio, "a backtest's rules see each reported flow once, and the shops' as re-priced") {
  const std::string items = "items = { ink = { price = 1000, sell_price = false }, cape.price = 200 }\n";
  write("old.toml", items);
  write("events.jsonl",
        R"({"at":"2026-01-05T00:00:00Z","type":"flow","player":"ann","source":"quests","amount":100}
{"type":"flow","source":"quests","amount":250}
{"type":"flow","source":"quests","amount":50,"id":"q"}
{"type":"sell","player":"ann","item":"cape"}
{"at":"2026-01-05T02:00:00Z","type":"flow","source":"quests","amount":9000}
{"type":"buy","player":"ann","item":"ink"}
)");
  REQUIRE(run("replay old.toml events.jsonl --db game.db").exit_code == 0);
  write("new.toml", items + R"(rules.more = { type = "fixed", items = ["cape"], side = "both", factor = 3 }
rules.r = { type = "signal", items = ["ink"], measure = "flow", elasticity = 1, pivot = 1000, min = 0.1, max = 9 })");
  CHECK(ask("backtest new.toml --db game.db")["items/item=ink/spent/repriced"] == 100 + 250 + 50 + 3 * 100);
}
