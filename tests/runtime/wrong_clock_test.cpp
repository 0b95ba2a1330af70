// A clock that is wrong for a moment, or for good.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include "runtime/game.hpp"
#include "store/reader.hpp"

namespace ducat::test {
namespace {

constexpr std::chrono::hours twenty_days{20 * 24};

std::string rationed_shop() {
  return shop_file(
      "retention = '14d'\n[rules.ration]\ntype = 'limit'\nitems = ['sword']\nunits = 1\nperiod = '1d'");
}

EventNumber first_stored(const Game& game) {
  return store::Reader::open(game.options.database_file)->facts()->first_event;
}

/// Two events, and time for a checkpoint that pruning could move to.
void trade_and_rest(Game& game) {
  REQUIRE(game->buy(game.ann, game.potion));
  REQUIRE(game->flush());
  std::this_thread::sleep_for(100ms);
  REQUIRE(game->buy(game.ann, game.potion));
  REQUIRE(game->flush());
}

TEST_CASE("one wrong tick from the host does no lasting harm") {
  Game game(rationed_shop(), Storage::database);
  const Terms terms = Terms{}.with_id("a");
  REQUIRE(game->buy(game.ann, game.potion, 1, terms));
  trade_and_rest(game);
  REQUIRE(game->tick(monday + twenty_days));
  trade_and_rest(game);
  game.pass(1s);
  SUBCASE("in one run") {}
  SUBCASE("through a restart") { game.reopen(); }
  CHECK(game->buy(game.ann, game.potion, 1, terms)->duplicate);
  CHECK(game->status()->clock_behind == twenty_days - 1s);
  CHECK(has(*game->metrics(), "ducat_clock_behind_seconds 1727999\n"));
  CHECK(!game.alerts(AlertKind::clock_behind).empty());

  const Offer offer = game->offer(Side::buy, game.bob, {game.potion}).value();
  REQUIRE(game->buy(game.ann, game.sword));
  game.pass(59s);
  CHECK(game->take(offer, {{game.potion}}));
  game.pass(1s);
  CHECK(game->take(offer, {{game.potion}}).code() == Code::offer_expired);
  CHECK(game->buy(game.ann, game.sword).code() == Code::limit_reached);
  game.pass(24h);
  CHECK(game->buy(game.ann, game.sword));
  trade_and_rest(game);
  CHECK(first_stored(game) == 1);
}

TEST_CASE("a step that has lasted lets ids go and events be pruned") {
  Game game(rationed_shop(), Storage::database);
  REQUIRE(game->buy(game.ann, game.potion, 1, Terms{}.with_id("a")));
  game.pass(twenty_days / 4);
  trade_and_rest(game);
  game.pass(twenty_days);
  game.pass(24h);
  CHECK(game->receipt("a").code() == Code::unknown_order);
  CHECK(eventually([&] { return first_stored(game) > 1; }));
}

TEST_CASE("a server that never runs for a day still lets ids go and events be pruned") {
  Game game(rationed_shop(), Storage::database);
  REQUIRE(game->buy(game.ann, game.potion, 1, Terms{}.with_id("a")));
  game.pass(48h);
  while (game.clock.load() < monday + twenty_days) {
    game.reopen();
    game.pass(12h);
    REQUIRE(game->buy(game.ann, game.potion));
  }
  CHECK(game->receipt("a").code() == Code::unknown_order);
  CHECK(eventually([&] { return first_stored(game) > 1; }));
}

TEST_CASE("a held leap outlasts a restart, even if max_leap would now allow it") {
  Game game(shop_file("max_leap = '10d'"), Storage::database);
  game.pass(twenty_days);
  REQUIRE(game->apply(game.write(shop_file())));
  REQUIRE(game->close());
  game.clock = monday + twenty_days + 1h;
  game.reopen();
  CHECK(game->status()->held_leap == twenty_days);
  CHECK(game->now() == monday + 1h);
  CHECK(game.alerts(AlertKind::clock_leap).size() == 2);
  REQUIRE(game->confirm_leap());
  game.reopen();
  CHECK(game->now() == game.clock.load());
  CHECK(game.alerts(AlertKind::clock_leap).size() == 2);
}

TEST_CASE("a clock that flips back and forth gains no time by its returns") {
  for (const Duration flip : {Duration(24h), Duration(500ms)}) {
    CAPTURE(flip.count());
    Game game;
    REQUIRE(game->tick(monday + twenty_days));
    game.pass(0s);
    for (int seconds = 0; seconds < 10; ++seconds) {
      REQUIRE(game->tick(game.clock.load() - flip));
      game.pass(1s);
    }
    CHECK((game->now() - monday - twenty_days) / 1ms == 10'000);
  }
}

TEST_CASE("a reading far in the past costs no time, and a small step back is made up") {
  Game game;
  for (const Duration wrong : {Duration(0), Duration(10min)}) REQUIRE(game->tick(Instant(wrong)));
  CHECK(game->now() == monday + 10min);
  game.pass(10min - 2s);
  CHECK(game->now() == monday + 10min);
  game.pass(-28s);
  for (int seconds = 0; seconds < 300; ++seconds) game.pass(1s);
  CHECK(game->now() - game.clock.load() <= 1s);
  CHECK(game->status()->clock_behind == 0ms);
}

TEST_CASE("an economy waits for its start") {
  Game game(shop_file("start = 2026-01-06T00:00:00Z"));
  game.pass(23h);
  CHECK(game->now() == monday + 24h);
  game.pass(2h);
  CHECK(game->now() == monday + 25h);
  CHECK(game.log().empty());
}

/// For libfaketime, which CMakeLists.txt loads with the monotonic clocks left alone.
void shift_system_clock(const char* offset) {
  const char* const file = std::getenv("FAKETIME_TIMESTAMP_FILE");
  REQUIRE(file != nullptr);
  std::ofstream(std::string(file) + ".new") << offset << '\n';
  std::filesystem::rename(std::string(file) + ".new", file);
}

TEST_CASE("a step of the system's clock is held back" * doctest::test_suite("faketime") * doctest::skip()) {
  shift_system_clock("+0");
  Game game(rationed_shop(), Storage::database, [](Options& options) { options.clock = {}; });
  std::function<Result<void>()> tick;
  SUBCASE("read by ducat") {
    tick = [&] { return game->tick(); };
  }
  SUBCASE("read by the host") {
    tick = [&] { return game->tick(std::chrono::floor<Duration>(std::chrono::system_clock::now())); };
  }
  const Instant opened = game->now();
  const Terms terms = Terms{}.with_id("a");
  REQUIRE(game->buy(game.ann, game.potion, 1, terms));
  shift_system_clock("+20d");
  REQUIRE(tick());
  CHECK(std::chrono::abs(game->status()->held_leap - twenty_days) < 1min);
  CHECK(game.alerts(AlertKind::clock_leap).size() == 1);
  shift_system_clock("+0");
  REQUIRE(tick());
  CHECK(game->now() - opened < 10min);
  CHECK(game->status()->held_leap == 0ms);
  CHECK(game->buy(game.ann, game.potion, 1, terms)->duplicate);
  CHECK(game->refund("a"));

  shift_system_clock("-20d");
  REQUIRE(tick());
  const Instant behind = game->now();
  std::this_thread::sleep_for(20ms);
  REQUIRE(tick());
  CHECK(game->now() - behind >= 19ms);
  CHECK(game.alerts(AlertKind::clock_behind).size() == 1);

  shift_system_clock("+20d");
  REQUIRE(tick());
  REQUIRE(game->confirm_leap());
  CHECK(game->now() - opened >= twenty_days);
}

}  // namespace
}  // namespace ducat::test
