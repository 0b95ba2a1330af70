#include "runtime/game.hpp"

#include <thread>

#include <boost/asio/io_context.hpp>

#include <ducat/asio.hpp>

namespace ducat::test {
namespace {

constexpr std::chrono::hours one_day{24};

/// The sword doubles each day.
std::string inflating_shop() {
  return shop_file("max_leap = '2d'\n[rules.inflation]\ntype = 'time'\nitems = ['sword']\nfactor = 2");
}

TEST_CASE("manual ticks move the clock, never back") {
  Game game(inflating_shop());
  game.clock = monday + one_day;
  CHECK(game.price(game.sword) == 1000);
  REQUIRE(game->tick());
  CHECK(game.price(game.sword) == 2000);
  REQUIRE(game->tick(monday));
  CHECK(game->now() == monday + one_day);
  CHECK(game->tick(Instant::max()).code() == Code::bad_argument);
}

TEST_CASE("ducat's own thread follows the injected clock, or else the system's") {
  Game game(inflating_shop(), Storage::memory,
            [](Options& options) { options.ticking = Ticking::own_thread; });
  game.clock = monday + one_day;
  CHECK(eventually([&] { return game.price(game.sword) == 2000; }));
  game.options.clock = {};
  game.reopen();
  const auto later = std::chrono::system_clock::now() + 1ms;
  CHECK(eventually([&] { return game->now() > later; }));
  CHECK(game->now() <= std::chrono::system_clock::now());
}

TEST_CASE("the host's executor ticks until the ticker goes or the economy closes") {
  Game game;
  boost::asio::io_context context;
  std::optional<AsioTicker> ticker(std::in_place, context.get_executor(), *game.economy, 1ms);
  game.clock = monday + 1h;
  while (game->now() != monday + 1h) REQUIRE(context.run_one() == 1);
  game.clock = monday + 2h;
  SUBCASE("the ticker goes") { ticker.reset(); }
  SUBCASE("the economy closes") { REQUIRE(game->close()); }
  context.run();  // returns, since nothing waits any more
  CHECK(game->now() == monday + 1h);
}

TEST_CASE("a leap is held back, with one alert, while time runs on") {
  Game game(inflating_shop());
  game.pass(2 * one_day);
  CHECK(game->status()->held_leap == 0ms);
  game.pass(5 * one_day);
  game.pass(one_day);
  CHECK(game.price(game.sword) == 8000);
  CHECK(game->status()->held_leap == 5 * one_day);
  CHECK(game.alerts(AlertKind::clock_leap).size() == 1);
  CHECK(has(game.log(), "confirm-leap"));

  SUBCASE("until an operator confirms it") {
    REQUIRE(game->confirm_leap());
    CHECK(game->now() == monday + 8 * one_day);
    REQUIRE(game->confirm_leap());
    CHECK(game->status()->last_event == 2);
  }
  SUBCASE("or the host's clock is put right") {
    game.pass(1h - 5 * one_day);
    CHECK(game->now() == monday + 3 * one_day + 1h);
  }
  CHECK(game->status()->held_leap == 0ms);
}

TEST_CASE("a leap is held at reopening, but not from a start long ago") {
  Game game(shop_file("start = 2020-01-01T00:00:00Z"), Storage::database);
  CHECK(game->now() == monday);
  game.clock = monday + 31 * one_day;
  game.reopen();
  CHECK(game->now() == monday);
  CHECK(game->status()->held_leap == 31 * one_day);
  CHECK(game.alerts(AlertKind::clock_leap).size() == 1);
  game.clock = monday - 1h;
  game.reopen();
  CHECK(game->now() == monday);
}

}  // namespace
}  // namespace ducat::test
