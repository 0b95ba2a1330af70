#include "runtime/game.hpp"

#include <cstdlib>

#include "store/reader.hpp"

namespace ducat::test {
namespace {

TEST_CASE("the demo leaves a sound database, and replaces only its own") {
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
  store::Reader reader = store::Reader::open(game.scratch.path("demo.db")).value();
  const store::Facts facts = reader.facts().value();
  CHECK(facts.clock - facts.first_at == 28 * model::day);
  CHECK(facts.events > 10'000);
  CHECK(reader.verify()->problems.empty());

  CHECK(!run_demo("game.db"));
  CHECK(!run_demo("economy.toml"));
  CHECK(game.scratch.read("economy.toml") == shop_file());
  game.reopen();
}

}  // namespace
}  // namespace ducat::test
