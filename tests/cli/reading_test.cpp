#include <csignal>

#include "cli/desk.hpp"
#include "model/base/text.hpp"

using namespace ducat::test;

namespace {

/// Events 2 to 8, after the economy itself.
struct TwoDays : Desk {
  TwoDays() {
    replay(R"({"at":"2026-01-05T10:00:00Z","type":"login","player":"ann"}
{"type":"stats","player":"ann","set":{"gold":5000}}
{"type":"buy","player":"ann","item":"potion","quantity":10}
{"at":"2026-01-06T10:00:00Z","type":"buy","player":"ann","item":"potion"}
{"at":"2026-01-06T11:00:00Z","type":"buy","player":"bob","item":"potion"}
{"type":"sell","player":"bob","item":"pelt","quantity":40,"market":"port"}
{"type":"buy","player":"cat","item":"sword","modifier":0.5})");
  }
};

}  // namespace

TEST_CASE("prices, quotes and explanations come from the database") {
  const TwoDays desk;
  CHECK(desk.ask({"quote", "potion", "2"})["total"] == walked(100, 12, 2));
  CHECK(desk.ask({"quote", "potion", "2", "--market", "port"})["total"] == 201);
  CHECK(desk.ask({"prices", "7"})["prices"].at(0)["buy"] == walked(100, 12, 1));
  CHECK(desk.ask({"quote", "sword"})["total"] == 550);
  CHECK(desk.ask({"quote", "sword", "--at", "2026-01-07"})["total"] == 500);
  const Json rule = desk.ask({"explain", "potion"})["buy"]["rules"].at(0);
  CHECK(rule["rule"] == "demand");
  CHECK(rule["multiplier"].get<double>() == doctest::Approx(std::pow(1.01, 12)));
  CHECK(desk.error(Desk::on_db({"prices", "shop.toml"}), 2) == "usage");
}

TEST_CASE("explain names the trade behind a lot that holds a price") {
  const TwoDays desk;
  const Json sell = desk.ask({"explain", "sword", "--side", "sell"})["sell"];
  CHECK(sell["guard"] == "resale_window");
  CHECK(sell["total"] == 250);
  CHECK(sell["guard_event"] == 8);
  CHECK(sell["guard_units"] == 1);
  CHECK(sell["guard_trade"]["player"] == "cat");
  CHECK(contains(desk.text(Desk::on_db({"explain", "sword"})), "cat bought 1 × sword"));
}

TEST_CASE("guard ranks items by the coins that lots have kept from players") {
  const Desk desk;
  desk.write("e.toml",
             "items = { ink = { price = 10, sell_price = 12 }, mount = { price = 15, sell_price = 60 }, "
             "oar.price = 8 }");
  std::string events;
  for (const char* type : {"buy", "sell", "sell"}) {
    events += ducat::model::text(
        R"({"at":"2026-01-05T00:00:00Z","player":"ann","type":")", type,
        R"(","lines":[{"item":"ink","quantity":5},{"item":"mount","quantity":2},{"item":"oar"}]})", '\n');
  }
  desk.write("e.jsonl", events);
  desk.text({"replay", "e.toml", "e.jsonl", "--db", "e.db"});
  CHECK(desk.json({"guard", "--db", "e.db"})["items"] == Json::parse(R"([
      {"item":"mount","side":"sell","lines":1,"coins":90,"currency":"gold"},
      {"item":"ink","side":"sell","lines":1,"coins":10,"currency":"gold"}])"));
  desk.text({"reset", "--all", "--marks", "--db", "e.db"});
  CHECK(desk.text({"guard", "--db", "e.db"}) == "No lot has held a trade.\n");
}

TEST_CASE("history has a candle for each interval with trades") {
  const TwoDays desk;
  const Json candles = desk.ask({"history", "7", "--interval", "1d"})["candles"];
  REQUIRE(candles.size() == 2);
  CHECK(candles[0]["units"] == 10);
  CHECK(candles[0]["gold"] == walked(100, 0, 10));
  CHECK(candles[1]["starts"] == "2026-01-06T00:00:00Z");
  CHECK(candles[1]["open"] == walked(100, 10, 1));
  CHECK(candles[1]["close"] == walked(100, 11, 1));
  CHECK(desk.ask({"history", "potion", "--since", "2h"})["candles"].size() == 2);
  CHECK(desk.ask({"history", "potion", "--market", "port"})["candles"].empty());
  CHECK(desk.ask({"history", "elixir"})["candles"].empty());
  CHECK(contains(desk.text(Desk::on_db({"history", "potion"})), "█"));
  CHECK(desk.error(Desk::on_db({"history", "nothing"})) == "unknown_item");
  CHECK(desk.error(Desk::on_db({"history", "potion", "--market", "moon"})) == "unknown_market");
  CHECK(desk.error(Desk::on_db({"history", "potion", "--interval", "5m"}), 2) == "usage");
}

TEST_CASE("events are filtered, and listed oldest first") {
  const TwoDays desk;
  const auto numbers = [&](Words words) {
    words.insert(words.begin(), "events");
    std::vector<int> found;
    for (const Json& event : desk.ask_lines(words)) found.push_back(event["event"]);
    return found;
  };
  CHECK(numbers({"--limit", "2"}) == std::vector{7, 8});
  CHECK(numbers({"--from", "3", "--limit", "2"}) == std::vector{3, 4});
  CHECK(numbers({"--player", "ann", "--type", "buy", "--type", "login"}) == std::vector{2, 4, 5});
  CHECK(numbers({"--item", "7", "--since", "2026-01-06", "--all"}) == std::vector{5, 6});
  CHECK(numbers({"--market", "port"}) == std::vector{7});
  CHECK(desk.ask_lines({"events", "--type", "sell"}).at(0)["total"] == 1000);
  CHECK(desk.error(Desk::on_db({"events", "--type", "steal"}), 2) == "usage");
}

TEST_CASE("status, player, top and flow add up") {
  const TwoDays desk;
  const std::int64_t ann_spent = walked(100, 0, 10) + walked(100, 10, 1);
  const Json status = desk.ask({"status"});
  CHECK(status["running"] == false);
  CHECK(status["events"] == 8);
  CHECK(status["players"] == 3);
  CHECK(status["online"] == 1);

  const Json ann = desk.ask({"player", "ann"});
  CHECK(ann["stats"] == Json{{"gold", 5000}, {"hours_played", 25}});
  CHECK(ann["totals"].at(0)["spent"] == ann_spent);
  CHECK(ann["events"].size() == 4);
  const Json bob_in_port = desk.ask({"player", "bob", "--market", "port"});
  CHECK(bob_in_port["totals"].at(0)["net"] == 1000);
  CHECK(bob_in_port["events"].size() == 1);
  CHECK(desk.error(Desk::on_db({"player", "nobody"})) == "bad_argument");

  const Json top = desk.ask({"top", "--since", "7d"});
  CHECK(top["movers"].at(0)["item"] == "potion");
  CHECK(top["volume"].at(0)["bought"] == 12);
  CHECK(top["players"].at(0)["player"] == "bob");
  CHECK(top["players"].at(0)["net"] == 1000 - walked(100, 11, 1));
  CHECK(desk.ask({"top", "volume"})["volume"].at(0)["item"] == "pelt");

  const Json flow = desk.ask({"flow"});
  REQUIRE(flow["flow"].size() == 2);
  CHECK(flow["flow"][0]["price_index"].get<double>() ==
        doctest::Approx(static_cast<double>(walked(100, 0, 10)) / 10));
  CHECK(flow["totals"].at(0)["sunk"] == ann_spent + walked(100, 11, 1) + 250);
  CHECK(flow["totals"].at(0)["paid_out"] == 1000);
  CHECK(desk.ask({"flow", "--by", "both"})["flow"].size() == 3);
  CHECK(desk.ask({"flow", "--market", "port"})["totals"].at(0)["sunk"] == 0);
}

TEST_CASE("export has a row for each line of a trade") {
  const TwoDays desk;
  const Words rows = lines_of(desk.text(Desk::on_db({"export", "--player", "bob"})));
  REQUIRE(rows.size() == 3);
  CHECK(rows[0] == "event,at,type,player,market,item,side,quantity,quality,modifier,total,id");
  CHECK(rows[2] == R"(7,"2026-01-06T11:00:00Z","sell","bob","port","pelt","sell",40,1,1,1000,)");
  CHECK(lines_of(desk.text(Desk::on_db({"export", "events"}))).size() == 1 + 8);
  CHECK(desk.ask_lines({"export", "candles", "--item", "potion"}).size() == 3);
  desk.replay(R"({"at":"2026-01-07T01:00:00Z","type":"quote","item":"sword"})");
  const Json period = desk.ask_lines({"export", "quotas", "--market", "town"}).back();
  CHECK(period["starts"] == "2026-01-06T00:00:00Z");
  CHECK(period["sold"] == 1);
}

TEST_CASE("a backup is a sound database, and a damaged file is not") {
  const TwoDays desk;
  CHECK(desk.ask({"backup", "copy.db"})["events"] == 8);
  CHECK(desk.run(Desk::on_db({"backup", "copy.db"})).exit_code == 1);
  CHECK(desk.json({"verify", "--db", "copy.db"})["events"] == 8);
  std::string bytes = desk.read("copy.db");
  desk.write("cut.db", bytes.substr(0, bytes.size() / 2));
  desk.write("wiped.db", bytes.replace(bytes.size() / 2, bytes.size() / 4, bytes.size() / 4, '\x55'));
  CHECK(desk.run({"verify", "--db", "cut.db"}).exit_code == 1);
  CHECK(desk.run({"verify", "--db", "wiped.db"}).exit_code == 1);
}

TEST_CASE("watch follows the journal until it is interrupted") {
  const TwoDays desk;
  DucatProcess watch(Desk::on_db({"watch", "--type", "buy", "--limit", "1", "--json"}), {desk.folder()});
  REQUIRE(watch.wait_for_output("cat"));
  desk.replay(R"({"type":"login","player":"dan"}
{"type":"buy","player":"dan","item":"elixir"})");
  REQUIRE(watch.wait_for_output("elixir"));
  watch.signal(SIGINT);
  const Outcome outcome = watch.finish();
  CHECK(outcome.exit_code == 0);
  CHECK(json_lines(outcome.out).size() == 2);
}

TEST_CASE("hostile names stay text") {
  const Desk desk;
  const std::string item = "=cmd|'/C calc'!A0";
  const std::string player = "@\x1b[2J\"a,b\"\n\xC2\x9B'); DROP TABLE names;--";
  desk.write("shop.toml", shop_toml + "[items.\"" + item + "\"]\nprice = 10\n");
  desk.replay(Json{{"type", "buy"}, {"player", player}, {"item", item}, {"id", "+1"}}.dump());
  desk.ask({"freeze", item, "--why", "\x1b]0;title\x07"});
  for (const Words& words : {Words{"events"},
                             {"player", player},
                             {"top"},
                             {"events", "--json"},
                             {"top", "--json"},
                             {"quote", "potion", "--player", player},
                             {"quote", player},
                             {"export", "--json"}}) {
    const Outcome outcome = desk.run(Desk::on_db(words));
    const std::string shown = outcome.out + outcome.err;
    CHECK_MESSAGE(contains(shown, "DROP TABLE"), words.front());
    CHECK(shown.find_first_of("\x1b\x07\x9B") == std::string::npos);
  }
  CHECK(desk.ask_lines({"export"}).at(0)["player"] == player);
  const std::string csv = desk.text(Desk::on_db({"export"}));
  CHECK(contains(csv, ",\"'@\x1b[2J\"\"a,b\"\"\n"));
  CHECK(contains(csv, ",\"'" + item + "\","));
  CHECK(contains(csv, ",\"'+1\"\n"));
}
