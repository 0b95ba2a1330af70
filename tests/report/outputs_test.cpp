#include "simulate/studio.hpp"

using namespace ducat::test;

TEST_CASE("no design tool writes over an input, a catalog or a database, even by force") {
  const Studio studio;
  std::filesystem::create_directory(studio.path("in"));
  studio.write("in/items.csv", "name,price,sell_price\ngem,10,20\n");
  studio.write("in/e.toml", "economy.catalog = 'items.csv'");
  studio.write("s.toml", "scenario.length = '1d'\nplayers.p.count = 1");
  studio.write("g.toml", "goals.g = { measure = 'price', max = 99 }");
  studio.write("events.jsonl", R"({"at":"2026-01-05T00:00:00Z","type":"buy","player":"ann","item":"gem"})");
  REQUIRE(studio.run("replay in/e.toml events.jsonl --db game.db").exit_code == 0);
  std::filesystem::create_symlink("in/items.csv", studio.path("link.csv"));
  const auto check_spares = [&](const std::string& command, const std::string& file) {
    INFO(command, file);
    const std::string before = studio.has(file) ? studio.read(file) : "";
    CHECK(studio.run(command + file + " --force").exit_code == 2);
    CHECK((studio.has(file) ? studio.read(file) : "") == before);
  };
  for (const char* command :
       {"audit in/e.toml --witness ", "audit in/e.toml --out ", "simulate in/e.toml s.toml --events ",
        "tune in/e.toml s.toml g.toml --out ", "tune in/e.toml --db game.db --out ",
        "report in/e.toml --scenario s.toml --out ", "report in/e.toml --db game.db --out "}) {
    for (const char* file : {"in/e.toml", "in/items.csv", "link.csv", "game.db", "game.db-wal"})
      check_spares(command, file);
  }
  check_spares("tune in/e.toml s.toml g.toml --out ", "g.toml");
  check_spares("simulate in/e.toml s.toml --events ", "s.toml");
  check_spares("init ", "game.db");
}
