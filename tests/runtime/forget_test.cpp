// What a database must not keep.
#include <random>

#include "runtime/game.hpp"
#include "store/reader.hpp"

namespace ducat::test {
namespace {

std::string all_bytes(const Game& game) {
  return game.scratch.read("game.db") + game.scratch.read("game.db-wal");
}

TEST_CASE("no order id of a forgotten player can be read in the files") {
  std::string settings;
  SUBCASE("with the whole journal") {}
  SUBCASE("with pruning") { settings = "retention = '4d'"; }
  Game game(shop_file(settings), Storage::database);
  const auto name_of = [](unsigned number) {
    return (number % 2 == 0 ? "mallory" : "bob") + std::to_string(number);
  };
  std::mt19937 random(11);
  std::string last_id;
  for (int order = 0; order < 12'000; ++order) {
    const std::string name = name_of(order == 11'999 ? 0 : random() % 20);
    last_id = name + std::string(random() % 40, '-') + std::to_string(order);
    const Player player = game->player(name).value();
    REQUIRE(game->buy(player, {{game.sword, 2}, {game.sword}}, Terms{}.with_id(last_id)));
    if (random() % 3 == 0) REQUIRE(game->refund(last_id, 1));
    if (order % 500 != 0) continue;
    game.pass(12h);
    game.reopen();
  }
  REQUIRE(has(all_bytes(game), "mallory"));
  for (unsigned number = 0; number < 20; number += 2) REQUIRE(game->forget(*game->player(name_of(number))));
  game.reopen();
  CHECK(game->refund(last_id, 3));
  REQUIRE(game->close());
  CHECK(!has(all_bytes(game), "mallory"));
  CHECK(has(all_bytes(game), "bob1-"));
  CHECK(store::Reader::open(game.options.database_file)->verify()->problems == std::vector<std::string>());
}

TEST_CASE("a name that is only resolved is not stored") {
  Game game(shop_file(), Storage::database);
  REQUIRE((game->stat("idle_stat") && game->mission("idle_mission") && game->group("idle_group")));
  REQUIRE(game->set_stat(game.ann, *game->stat("used_stat"), 5));
  REQUIRE(game->complete(game.ann, *game->mission("used_mission")));
  REQUIRE(game->join(game.ann, *game->group("used_group")));
  game.reopen();
  REQUIRE(game->set_stat(game.ann, *game->stat("later_stat"), 6));
  REQUIRE(game->close());
  CHECK(!has(all_bytes(game), "idle_"));
  store::Reader reader = store::Reader::open(game.options.database_file).value();
  const auto ann = reader.engine()->player(*reader.find_player("ann"));
  const std::vector<std::pair<std::string, double>> stats{
      {"hours_played", 0}, {"later_stat", 6}, {"missions.used_mission", 1}, {"used_stat", 5}};
  CHECK(ann->stats == stats);
  CHECK(ann->group == "used_group");
  CHECK(reader.verify()->sound());
}

}  // namespace
}  // namespace ducat::test
