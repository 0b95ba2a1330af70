#include "report/browser.hpp"

using namespace ducat::test;
using doctest::Approx;

TEST_CASE("a database's sources, supply, gap, spread and index are charted, and a source's name stays text") {
  const Studio studio;
  studio.write("e.toml", "economy.wallets.gold = 'purse'\nitems.potion.price = 100\n");
  // Ann's purse gains 370 that flows explain and loses 100 in the shop. An hour later it gains 700 more.
  std::string events = R"({"at":"2026-01-05T00:00:00Z","type":"stats","player":"ann","set":{"purse":1000}}
{"at":"2026-01-05T01:00:00Z","type":"flow","source":"</script><img src=x>","amount":400,"player":"ann"}
{"type":"flow","source":"mail","amount":-30}
{"type":"buy","player":"ann","item":"potion"}
{"type":"stats","player":"ann","set":{"purse":1270}}
)";
  const auto trade_at = [&](int total) {
    for (int i = 0; i < 30; ++i)
      events +=
          R"({"type":"player_trade","item":"potion","quantity":1,"total":)" + std::to_string(total) + "}\n";
  };
  trade_at(80);
  events += R"({"at":"2026-01-05T02:00:00Z","type":"stats","player":"ann","set":{"purse":1970}})"
            "\n";
  trade_at(120);
  events += R"({"at":"2026-01-05T03:30:00Z","type":"stats","player":"bob","set":{"purse":30}})"
            "\n";
  studio.write("events.jsonl", events);
  REQUIRE(studio.run("replay e.toml events.jsonl --db game.db").exit_code == 0);
  studio.ask("report --db game.db --no-audit");
  const Answer page = browse(studio, "report.html", R"js(
    const drawn = (label) => chartValues("#money", label).map((y) => Math.round(y) + 0).join();
    const last = (label) => chartValues("#money", label).pop();
    return { quests: drawn("</scr" + "ipt><img src=x>"), mail: drawn("mail"), elsewhere: drawn("earned elsewhere"),
      first: drawn("first_seen"), supply: drawn("game.db"), gap: drawn("gap"), index: drawn("index"),
      mean: last("mean"), low: last("10th percentile"), high: last("99th percentile"), gini: last("Gini coefficient"),
      injected: document.querySelectorAll("img").length };)js");
  CHECK(page.text("quests") == "0,400,0,0");
  CHECK(page.text("mail") == "0,-30,0,0");
  CHECK(page.text("elsewhere") == "0,0,700,0");
  CHECK(page.text("first").empty());
  CHECK(page.text("supply") == "1000,1270,1970,2000");
  CHECK(page.text("gap") == "0,0,700,0");
  CHECK(page.text("index") == "NaN,NaN,100,150");  // each hour's is as it was when the hour began
  CHECK(page["mean"] == Approx(1000).epsilon(0.05));
  CHECK(page["low"] == Approx(30).epsilon(0.05));
  CHECK(page["high"] == Approx(1970).epsilon(0.05));
  CHECK(page["gini"] == Approx((1970 - 30) / (2.0 * 2000)).epsilon(0.02));
  CHECK(page["injected"] == 0);
}

TEST_CASE("a vendor's costs are sinks, net of refunds, both as it happened and re-priced") {
  const Studio studio;
  studio.write("e.toml", R"(items.helm = { price = 100, family = "armour" }
vendors.smith.listings = [{ item = "helm", price = 30, cost = { badge = 3 } }]
)");
  studio.write(
      "events.jsonl",
      R"({"at":"2026-01-05T00:00:00Z","type":"buy","player":"ann","item":"helm","quantity":5,"vendor":"smith","id":"a"}
{"at":"2026-01-05T01:30:00Z","type":"refund","id":"a","quantity":2}
)");
  REQUIRE(studio.run("replay e.toml events.jsonl --db game.db").exit_code == 0);
  studio.ask("report e.toml --db game.db --no-audit");
  const Answer page =
      browse(studio, "report.html", R"js(return { sunk: chartValues("#money", "buying armour").join() };)js");
  CHECK(page.text("sunk") == "-150,60,-150,60,-15,6,-15,6");
}
