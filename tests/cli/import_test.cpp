#include "cli/desk.hpp"

using namespace ducat::test;

TEST_CASE("players are imported from JSON Lines and from CSV as spreadsheets save it") {
  const std::vector<std::pair<std::string, std::string>> files{
      {"players.jsonl",
       R"({"type":"import","player":"dan","set":{"gold":1.5},"missions":{"mine":2},"last_seen":"2026-01-01"})"},
      {"players.csv", "player,gold,missions.mine,level,last_seen\ndan,1.5,2,,2026-01-01\n"},
      {"PLAYERS.CSV",
       "\xEF\xBB\xBFOur players;;;\r\n Name ;Gold;Missions.mine;Last Seen\r\n\r\ndan;1,5;2;1767225600\r\n"}};
  for (const auto& file : files) {
    CAPTURE(file.first);
    const Desk desk;
    desk.write("shop.toml", shop_toml + "[segments.rich]\nat_least = { gold = 1 }\n");
    desk.replay("");
    desk.write(file.first, file.second);
    CHECK(desk.ask({"import", file.first})["players"] == 1);
    const Json dan = desk.ask({"player", "dan"});
    CHECK(dan["stats"]["gold"] == 1.5);
    CHECK(dan["stats"]["missions.mine"] == 2);
    CHECK(dan["last_active"] == "2026-01-01T00:00:00Z");
    CHECK(desk.ask({"import", file.first})["players"] == 0);
  }
}

TEST_CASE("money and thousands are imported, and a last row of totals is not") {
  const Desk desk;
  desk.replay("");
  desk.write("sums.csv",
             "name,gold,xp\ndan,\"$15,000\",\"6,000\"\neve,$30,\"1,250.5\"\nTotal,\"$15,030\",\"7,250.5\"\n");
  CHECK(desk.ask({"import", "sums.csv"})["rows"] == 2);
  const Json dan = desk.ask({"player", "dan"});
  CHECK(dan["stats"]["gold"] == 15000);
  CHECK(dan["stats"]["xp"] == 6000);
  desk.write("other.csv", "name,gold\ndan,70\neve,30\nTotal,5\n");
  CHECK(contains(desk.run(Desk::on_db({"import", "other.csv"})).err, "'Total', is read as a player"));
}

TEST_CASE("a faulty column is one error") {
  const Desk desk;
  desk.replay("");
  for (const char* csv : {"name,guild\ndan,red\neve,blue\n", "name,,gold\ndan,1\neve,2\n",
                          "name,last_seen\ndan,1/5/2026\neve,1/6/2026\n"}) {
    desk.write("bad.csv", csv);
    const Outcome outcome = desk.run(Desk::on_db({"import", "bad.csv"}));
    CHECK(outcome.exit_code == 1);
    CHECK_MESSAGE(lines_of(outcome.err).size() == 1, outcome.err);
    CHECK(contains(outcome.err, "bad.csv:2:"));
  }
}

TEST_CASE("one bad row imports nobody") {
  const Desk desk;
  desk.replay("");
  desk.write("bad.csv", "name,gold,missions.mine\ndan,70\neve,lots\n,3\ndan,1\nfay,1,0.5\n");
  const Outcome outcome = desk.run(Desk::on_db({"import", "bad.csv"}));
  CHECK(outcome.exit_code == 1);
  for (const char* place : {"bad.csv:3:", "bad.csv:4:", "bad.csv:5:", "bad.csv:6:"})
    CHECK(contains(outcome.err, place));
  desk.write("serial.csv", "name,last_seen\ndan,46024.75\n");
  CHECK(contains(desk.run(Desk::on_db({"import", "serial.csv"})).err, "last_seen is 46024.75"));
  desk.write("bad.jsonl", R"({"type":"login","player":"dan"})");
  CHECK(desk.error(Desk::on_db({"import", "bad.jsonl"})) == "malformed");
  CHECK(desk.ask({"status"})["players"] == 0);
}
