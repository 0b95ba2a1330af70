#include "runtime/game.hpp"

#include <array>
#include <cstdlib>
#include <map>
#include <sstream>

#include "store/reader.hpp"

namespace ducat::test {
namespace {

/// The last column of the demo's table, by day.
std::map<int, double> wallets_in(const std::string& output) {
  std::map<int, double> wallets;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    std::array<int, 8> row{};
    for (int& cell : row) cells >> cell;
    if (cells) wallets[row.front()] = row.back();
  }
  return wallets;
}

TEST_CASE("the demo recovers from a rich zone, leaves a sound database, and replaces only its own" *
          doctest::test_suite("searches") * doctest::skip()) {
  Game game(shop_file(), Storage::database);
  REQUIRE(game->close());
  const auto run_demo = [&](const std::string& name) {
    const std::string line =
        "cd '" + game.scratch.folder() + "' && '" DUCAT_BUILD_DIR "/ducat_demo' " + name + " >out 2>&1";
    return std::system(line.c_str()) == 0;
  };
  for (int run = 0; run < 2; ++run) REQUIRE(run_demo("demo.db"));
  CHECK(has(game.scratch.read("out"), "why health_potion costs"));
  CHECK(has(game.scratch.read("out"), "history health_potion --db demo.db"));
  const std::map<int, double> wallets = wallets_in(game.scratch.read("out"));
  CHECK(has(game.scratch.read("out"), "a rich zone opens"));
  CHECK(wallets.at(39) == doctest::Approx(4000).epsilon(0.1));
  CHECK(wallets.at(51) > 1.4 * 4000);
  for (const int day : {78, 81, 84}) CHECK(wallets.at(day) == doctest::Approx(4000).epsilon(0.1));
  store::Reader reader = store::Reader::open(game.scratch.path("demo.db")).value();
  const store::Facts facts = reader.facts().value();
  CHECK(facts.clock - facts.first_at == 84 * model::day);
  CHECK(facts.events > 10'000);
  CHECK(reader.verify()->problems.empty());

  CHECK(!run_demo("game.db"));
  CHECK(!run_demo("economy.toml"));
  CHECK(game.scratch.read("economy.toml") == shop_file());
  game.reopen();
}

}  // namespace
}  // namespace ducat::test
