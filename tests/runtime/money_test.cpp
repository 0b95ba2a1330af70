// The money outside the shops through the public API, and through a crash.
#include <cmath>

#include "game.hpp"

namespace ducat::test {

TEST_CASE("flushed flows outlast a crash, and count once") {
  Game game(shop_file() + R"([rules]
    income = { type = "signal", items = ["sword"], measure = "flow", source = "drops", add = 1 })",
            Storage::database);
  const Source drops = *game->source("drops");
  REQUIRE(game->report_flow({.source = drops, .amount = 50, .player = game.ann, .id = "a"}));
  REQUIRE(game->flush());
  on_threads(4, [&](int) {
    for (int drop = 0; drop < 5000; ++drop) game->report_flow({drops, 3, game.ann}).value();
  });
  REQUIRE(game->flush());
  const Scratch crashed;
  for (const char* name : {"game.db", "game.db-wal"}) crashed.write(name, game.scratch.read(name));
  game.options.database_file = crashed.path("game.db");
  game.reopen();
  REQUIRE(game->report_flow({.source = *game->source("drops"), .amount = 50, .player = game.ann, .id = "a"}));
  REQUIRE(game->report_flow({*game->source("drops"), -7}));
  game.pass(1h);
  CHECK(game.price(game.sword) == 1000 + 50 + 60'000 - 7);
  game.reopen();
  CHECK(game.price(game.sword) == 61'043);
  game.economy.reset();
}

TEST_CASE("players' prices and the host's numbers outlast a restart") {
  Game game(shop_file() + R"([rules]
    war = { type = "signal", measure = "number", signal = "war", factor = 2 })",
            Storage::database);
  for (int trade = 0; trade < 8; ++trade) {
    CHECK(!*game->player_price(game.sword));
    REQUIRE(game->report_trade({game.sword, 2, 1500, *game->player(trade), *game->player(100 + trade)}));
  }
  REQUIRE(game->set_signal("war", 3));
  CHECK(game->set_signal("war", std::nan("")).code() == Code::bad_argument);
  CHECK(game->report_flow({}).code() == Code::bad_handle);
  CHECK(game->report_trade({}).code() == Code::bad_handle);
  CHECK(game->source("shops").code() == Code::bad_argument);
  game.reopen();
  CHECK(*game->player_price(game.sword) == 750);
  CHECK(game.price(game.sword) == 8000);
}

}  // namespace ducat::test
