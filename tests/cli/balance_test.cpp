#include <map>

#include "cli/desk.hpp"

namespace ducat::test {
namespace {

/// On the second day, Bob's wallet gains 700 that nothing explains.
struct Duplication : Desk {
  Duplication() {
    replay(R"({"at":"2026-01-05T10:00:00Z","type":"stats","player":"ann","set":{"gold":1000}}
{"type":"stats","player":"bob","set":{"gold":3000}}
{"at":"2026-01-05T11:00:00Z","type":"flow","source":"quests","amount":400,"player":"ann"}
{"type":"flow","source":"mail","amount":-30,"player":"ann","currency":"gold","id":"m1"}
{"type":"buy","player":"ann","item":"sword"}
{"type":"stats","player":"ann","set":{"gold":870}}
{"at":"2026-01-06T09:00:00Z","type":"flow","source":"quests","amount":100,"player":"bob"}
{"type":"player_trade","item":"potion","quantity":2,"total":150,"player":"ann","seller":"bob"}
{"type":"stats","player":"ann","set":{"gold":720}}
{"type":"stats","player":"bob","set":{"gold":3950}}
{"type":"signal","signal":"war","value":2,"market":"port"})");
  }
};

TEST_CASE_FIXTURE(Duplication, "flow shows money by source, the supply, its spread and the gap") {
  const Json flow = ask({"flow"});
  CHECK(flow["sources"] == R"([
    {"source":"shops","currency":"gold","faucets":0,"sinks":500,"net":-500,"is_income":true},
    {"source":"mail","currency":"gold","faucets":0,"sinks":30,"net":-30,"is_income":true},
    {"source":"quests","currency":"gold","faucets":500,"sinks":0,"net":500,"is_income":true},
    {"source":"first_seen","currency":"gold","faucets":4000,"sinks":0,"net":4000,"is_income":false}])"_json);
  REQUIRE(flow["balance"].size() == 2);
  CHECK(flow["balance"][0]["supply"] == 3870);
  CHECK(flow["balance"][0]["gap"] == 0);
  CHECK(flow["balance"][1]["day"] == "2026-01-06");
  const Json& total = flow["balance_totals"].at(0);
  CHECK(total["supply"] == 720 + 3950);
  CHECK(total["gap"] == 700);
  CHECK(total["players"] == 2);
  // Wealth is kept in a histogram. Of two wallets, the Gini coefficient is their difference over twice their
  // sum.
  CHECK(total["p10"].get<double>() == doctest::Approx(720).epsilon(0.05));
  CHECK(total["p99"].get<double>() == doctest::Approx(3950).epsilon(0.05));
  CHECK(total["gini"].get<double>() == doctest::Approx((3950 - 720) / (2.0 * 4670)).epsilon(0.02));
  const std::string shown = text(on_db({"flow"}));
  for (const char* part : {"quests", "(first_seen)", "unexplained", "4,670", "700"})
    CHECK(contains(shown, part));

  const Json later = ask({"flow", "--since", "2026-01-06"});
  CHECK(later["sources"].size() == 1);
  CHECK(later["balance_totals"].at(0)["gap"] == 700);
  CHECK(ask({"flow", "--until", "2026-01-06"})["balance_totals"].at(0)["supply"] == 3870);
  CHECK_FALSE(ask({"flow", "--market", "port"}).contains("sources"));

  // An hour has the same gap once it has ended, and a wallet that leaves with its player makes none.
  replay(R"({"at":"2026-01-06T12:00:00Z","type":"forget","player":"bob"})");
  CHECK(ask({"flow"})["balance_totals"].at(0)["gap"] == 700);
  CHECK(ask({"flow"})["balance_totals"].at(0)["supply"] == 720);
}

TEST_CASE("a wallet is first seen once, whatever was reported before it") {
  const Desk desk;
  desk.replay(R"({"at":"2026-01-05T10:00:00Z","type":"stats","player":"ann","set":{"gold":40}}
{"at":"2026-01-05T11:00:00Z","type":"stats","player":"bob","set":{"level":50}}
{"type":"stats","player":"bob","set":{"gold":9000}}
{"type":"login","player":"cy"}
{"type":"stats","player":"cy","set":{"gold":0}}
{"type":"flow","source":"mail","amount":-40,"player":"ann"}
{"type":"stats","player":"ann","set":{"gold":0}})");
  // After a restart, two empty wallets are filled from nowhere.
  desk.replay(R"({"at":"2026-01-05T12:00:00Z","type":"stats","player":"ann","set":{"gold":500}}
{"type":"stats","player":"cy","set":{"gold":7}})");
  const Json flow = desk.ask({"flow"});
  CHECK(flow["sources"].back()["source"] == "first_seen");
  CHECK(flow["sources"].back()["net"] == 40 + 9000);
  CHECK(flow["balance_totals"].at(0)["gap"] == 500 + 7);
}

TEST_CASE("an empty wallet is told from an unreported one, however many there are or are added") {
  const Desk desk;
  const auto with_wallets = [](const std::string& first) {
    return replaced(shop_toml, "[economy]\n",
                    "[economy]\nwallets = { " + first +
                        "b = 'b', c = 'c', d = 'd', e = 'e', f = 'f', gold = 'gold', x = 'x', y = 'y' }\n");
  };
  desk.write("shop.toml", with_wallets(""));
  desk.replay(R"({"at":"2026-01-05T10:00:00Z","type":"stats","player":"ann","set":{"b":0,"x":0}})");
  desk.write("shop.toml", with_wallets("a = 'a', "));
  desk.replay(
      R"({"at":"2026-01-05T12:00:00Z","type":"stats","player":"ann","set":{"a":1,"b":20,"x":300,"y":4000}})");
  std::map<std::string, int> first_seen;
  const Json flow = desk.ask({"flow"});
  for (const Json& source : flow["sources"]) first_seen[source["currency"]] = source["net"];
  CHECK(first_seen == std::map<std::string, int>{{"a", 1}, {"y", 4000}});
}

TEST_CASE("naming another stat as the wallet makes no gap") {
  const Desk desk;
  desk.replay(R"({"at":"2026-01-05T10:00:00Z","type":"stats","player":"ann","set":{"gold":5,"purse":800}}
{"at":"2026-01-05T12:00:00Z","type":"login","player":"ann"})");
  desk.write("next.toml", replaced(shop_toml, "[economy]\n", "[economy]\nwallets = { gold = 'purse' }\n"));
  desk.text(Desk::on_db({"apply", "next.toml"}));
  const Json total = desk.ask({"flow"})["balance_totals"].at(0);
  CHECK(total["supply"] == 800);
  CHECK(total["gap"] == 0);
}

TEST_CASE("flow counts the currencies that listings cost") {
  const Desk desk;
  desk.write(
      "shop.toml",
      shop_toml + "[vendors.smith]\nlistings = [{ item = 'pelt', price = 30, cost = { badge = 3 } }]\n");
  desk.replay(
      R"({"at":"2026-01-05T10:00:00Z","type":"buy","player":"ann","item":"pelt","quantity":5,"vendor":"smith","id":"a"}
{"at":"2026-01-05T12:00:00Z","type":"refund","id":"a","quantity":1})");
  CHECK(desk.ask({"flow"})["sources"] == R"([
    {"source":"shops","currency":"badge","faucets":0,"sinks":12,"net":-12,"is_income":true},
    {"source":"shops","currency":"gold","faucets":0,"sinks":120,"net":-120,"is_income":true}])"_json);
}

TEST_CASE("a game that reports no wallets has no gap") {
  const Desk desk;
  desk.replay(R"({"at":"2026-01-05T10:00:00Z","type":"buy","player":"ann","item":"sword"}
{"at":"2026-01-05T12:00:00Z","type":"buy","player":"ann","item":"potion"})");
  CHECK(desk.ask({"flow"})["balance_totals"].empty());
  CHECK_FALSE(contains(desk.text(Desk::on_db({"flow"})), "unexplained"));
}

TEST_CASE_FIXTURE(Duplication,
                  "a trade between players is shown to both, and a forgotten seller has no name") {
  const std::string events = text(on_db({"events"}));
  for (const char* part : {"2 × potion for 150 from bob", "-30 gold from mail, id m1", "war = 2 in port"})
    CHECK_MESSAGE(contains(events, part), events);
  for (const char* player : {"ann", "bob"}) {
    CHECK(ask_lines({"events", "--player", player, "--type", "player_trade"}).at(0)["seller"] == "bob");
    const Json latest = ask({"player", player, "--limit", "2"})["events"];
    REQUIRE(latest.size() == 2);
    CHECK(latest[0]["type"] == "player_trade");
  }
  CHECK(ask({"player", "ann"})["flows"] == R"([{"currency":"gold","faucets":400,"sinks":30}])"_json);
  CHECK(contains(text(on_db({"export", "events"})), R"("ann",,"2 × potion for 150 from bob",150,)"));

  text(on_db({"forget", "bob"}));
  for (const Words& words : {Words{"events"}, {"events", "--json"}, {"export", "events"}, {"player", "ann"}})
    CHECK_FALSE(contains(text(on_db(words)), "bob"));
}

TEST_CASE_FIXTURE(Duplication, "export has each hour's flows") {
  CHECK(lines_of(text(on_db({"export", "flows", "--since", "2026-01-06"}))) ==
        Words{"starts,source,currency,faucets,sinks,reports",
              R"("2026-01-06T09:00:00Z","quests","gold",100,0,1)"});
  CHECK(error(on_db({"export", "flows", "--item", "potion"}), 2) == "usage");
}

TEST_CASE("status lists the governors") {
  const Desk desk;
  desk.write("shop.toml", shop_toml +
                              "[rules.steady]\ntype = 'governor'\nmeasure = 'mean'\nstat = 'gold'\n"
                              "target = 50\nmin = 0.5\nmax = 2\n");
  desk.replay(R"({"type":"login","player":"ann"})");
  const Json governor = desk.ask({"status"})["governors"].at(0);
  CHECK(governor["state"] == "no_data");
  CHECK(governor["target"] == 50);
  CHECK(contains(desk.text(Desk::on_db({"status"})), "steady: " + governor["reason"].get<std::string>()));
}

}  // namespace
}  // namespace ducat::test
