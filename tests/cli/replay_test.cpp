#include <csignal>

#include "cli/desk.hpp"

using namespace ducat::test;

namespace {

const std::string buy_potion = R"({"type":"buy","player":"ann","item":"potion"})"
                               "\n";

}  // namespace

TEST_CASE("replay prints one result for each line that is not blank") {
  const Desk desk;
  const std::string events = R"({"type":"buy","player":"ann","item":"potion","quantity":3,"id":"a"}

{"type":"buy","player":"ann","item":"potion","quantity":3,"id":"a"}
{"type":"buy","player":"ann","item":"potion","limit":1}
{"type":"login","player":"ann"})";
  const auto results = json_lines(desk.text({"replay", "shop.toml", "-", "--json"}, events));
  REQUIRE(results.size() == 4);
  CHECK(results[0] == Json{{"line", 1}, {"ok", true}, {"total", 304}});
  CHECK(results[1] == Json{{"line", 3}, {"ok", true}, {"total", 304}, {"duplicate", true}});
  CHECK(results[2]["error"] == "price_changed");
  CHECK(results[3] == Json{{"line", 5}, {"ok", true}});
  CHECK(contains(desk.text({"replay", "shop.toml", "-"}, events), "price_changed"));
}

TEST_CASE("replay's --market is for events that name none") {
  const Desk desk;
  desk.text(Desk::on_db({"replay", "shop.toml", "-", "--market", "port"}), buy_potion);
  CHECK(desk.ask({"quote", "potion", "--market", "port"})["total"] == 101);
  CHECK(desk.ask({"quote", "potion"})["total"] == 100);
  CHECK(desk.error({"replay", "shop.toml", "-", "--market", "moon"}) == "unknown_market");
}

TEST_CASE("a file as an editor saves it gives the same results") {
  const Desk desk;
  desk.write("clean.jsonl", buy_potion + buy_potion);
  const std::string crlf = replaced(buy_potion, "\n", "\r\n");
  desk.write("saved.jsonl", "\xEF\xBB\xBF" + crlf + crlf + " \r\n");
  CHECK(desk.text({"replay", "shop.toml", "saved.jsonl", "--json"}) ==
        desk.text({"replay", "shop.toml", "clean.jsonl", "--json"}));
  CHECK(desk.error({"replay", "shop.toml", "missing.jsonl"}) == "io_error");
  CHECK(desk.error({"replay", "shop.toml", "."}) == "io_error");
}

TEST_CASE("malformed lines are all reported, and nothing is stored") {
  const Desk desk;
  desk.write("bad.jsonl",
             buy_potion + "{oops\n" + buy_potion + R"({"type":"quota","rule":"nope","quota":1})");
  const Words replay = Desk::on_db({"replay", "shop.toml", "bad.jsonl", "--json"});
  const Outcome outcome = desk.run(replay);
  CHECK(outcome.exit_code == 1);
  CHECK(contains(outcome.err, "bad.jsonl:2:"));
  CHECK(contains(outcome.err, "bad.jsonl:4:"));
  const auto results = json_lines(outcome.out);
  REQUIRE(results.size() == 2);
  CHECK(results[0]["line"] == 2);
  CHECK(results[1]["error"] == "malformed");
  CHECK(!desk.has("game.db"));

  desk.replay(buy_potion);
  CHECK(desk.run(replay).exit_code == 1);
  CHECK(desk.ask({"quote", "potion"})["total"] == walked(100, 1, 1));

  const auto skipping = desk.ask_lines({"replay", "shop.toml", "bad.jsonl", "--skip-bad"});
  REQUIRE(skipping.size() == 4);
  CHECK(skipping[1]["error"] == "malformed");
  CHECK(desk.ask({"quote", "potion"})["total"] == walked(100, 3, 1));
}

TEST_CASE("a fault that is on every line is counted, not listed") {
  std::string events;
  for (int line = 0; line < 50; ++line) events += "name,price\n";
  const Outcome outcome = Desk().run({"replay", "shop.toml", "-", "--json"}, events);
  CHECK(lines_of(outcome.out).size() == 50);
  CHECK(lines_of(outcome.err).size() == 10 + 1);
  CHECK(contains(outcome.err, "50 malformed lines"));
}

TEST_CASE("a first line needs a time, unless the file or the database has one") {
  const Desk desk;
  desk.write("shop.toml", replaced(shop_toml, "start = 2026-01-05T00:00:00Z", ""));
  const Outcome timeless = desk.run(Desk::on_db({"replay", "shop.toml", "-"}), buy_potion);
  CHECK(timeless.exit_code == 1);
  CHECK(contains(timeless.err, ":1:"));
  CHECK(desk.replay("").empty());
  CHECK(!desk.has("game.db"));
  desk.replay(R"({"at":"2026-03-01T00:00:00Z","type":"login","player":"ann"})");
  CHECK(desk.replay(buy_potion).at(0)["total"] == 100);
  CHECK(desk.ask({"status"})["clock"] == "2026-03-01T00:00:00Z");
}

TEST_CASE("a history cut anywhere gives what one run gives") {
  const std::string toml = replaced(shop_toml, "max = 1.9", "max = 1.9\nhalf_life = \"1d\"") +
                           "[rules.veteran]\ntype = \"player\"\nstat = \"hours_played\"\nadd = 1\n";
  const Words history{
      R"({"at":"2026-01-05T01:00:00Z","type":"login","player":"ann"})",
      R"({"type":"buy","player":"ann","item":"potion","quantity":30,"id":"a"})",
      R"({"at":"2026-01-05T23:00:00Z","type":"buy","player":"bob","item":"sword","quantity":3})",
      R"({"at":"2026-01-06T09:00:00Z","type":"quote","item":"sword"})",
      R"({"at":"2026-01-05T09:00:00Z","type":"buy","player":"ann","item":"potion"})",
      R"({"type":"buy","player":"ann","item":"potion","quantity":30,"id":"a"})",
      R"({"type":"refund","id":"a"})",
      R"({"at":"2026-01-08T00:00:00Z","type":"sell","player":"ann","item":"potion","market":"port"})"};
  const auto outcome_when_cut = [&](std::size_t cut) {
    const Desk desk;
    desk.write("shop.toml", toml);
    Words halves(2);
    for (std::size_t index = 0; index < history.size(); ++index)
      halves[index < cut ? 0 : 1] += history[index] + '\n';
    Json outcome = Json::array();
    for (const std::string& half : halves) {
      for (Json result : desk.replay(half)) {
        result.erase("line");
        outcome.push_back(result);
      }
    }
    outcome.push_back(desk.ask({"prices", "--all-markets", "--player", "ann"}));
    outcome.push_back(desk.ask_lines({"export", "events"}));
    outcome.push_back(desk.ask_lines({"export", "quotas"}));
    CHECK(desk.ask({"verify"})["ok"] == true);
    return outcome;
  };
  const Json whole = outcome_when_cut(history.size());
  for (std::size_t cut = 0; cut < history.size(); ++cut) CHECK_MESSAGE(outcome_when_cut(cut) == whole, cut);
}

TEST_CASE("continuing with a changed file applies it, and a new comment does not") {
  const Desk desk;
  desk.replay(buy_potion);
  desk.write("shop.toml", "# the same\n" + shop_toml);
  desk.replay(buy_potion);
  CHECK(desk.ask_lines({"events", "--type", "config"}).size() == 1);
  desk.write("shop.toml", replaced(shop_toml, "price = 100\n", "price = 200\n"));
  CHECK(desk.replay(buy_potion).at(0)["total"] == walked(200, 2, 1));
  CHECK(desk.ask_lines({"events", "--type", "config"}).size() == 2);
}

TEST_CASE("a history of several batches is stored whole, or not at all when interrupted") {
  const Desk desk;
  std::string events;
  for (int line = 0; line < 25'000; ++line) events += buy_potion;
  desk.write("long.jsonl", events);
  const Words replay = Desk::on_db({"replay", "shop.toml", "long.jsonl", "--json"});
  desk.replay(buy_potion);

  DucatProcess process(replay, {desk.folder()});
  REQUIRE(process.wait_for_output(R"({"line":1,)"));
  process.signal(SIGINT);
  const bool stopped = process.finish().exit_code == 130;  // a fast machine may finish first
  CHECK(desk.ask({"status"})["events"] == (stopped ? 2 : 25'002));
  if (stopped) desk.text(replay);
  CHECK(desk.ask({"verify"})["events"] == 25'002);
}
