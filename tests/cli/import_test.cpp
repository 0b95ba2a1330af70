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

TEST_CASE("a last row of totals is pointed out") {
  const Desk desk;
  desk.replay("");
  desk.write("sums.csv", "name,gold\ndan,70\neve,30\nTotal,100\n");
  CHECK(contains(desk.run(Desk::on_db({"import", "sums.csv"})).err, "'Total', is read as a player"));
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
