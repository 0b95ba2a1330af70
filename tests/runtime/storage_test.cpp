#include "runtime/game.hpp"

#include <sqlite3.h>

#include <filesystem>

#include "store/reader.hpp"

namespace ducat::test {
namespace {

store::Facts stored_facts(const Game& game) {
  return store::Reader::open(game.options.database_file)->facts().value();
}

TEST_CASE("reopening gives the same prices, and logs everyone out at the stored time") {
  Game game(shop_file("[rules.veteran]\ntype = 'player'\nitems = ['sword']\nstat = 'hours_played'\nadd = 1"),
            Storage::database);
  REQUIRE(game->login(game.ann));
  REQUIRE(game->buy(game.ann, game.potion, 10));
  game.pass(3h);
  CHECK(Economy::open(game.options).code() == Code::database_in_use);
  const Item stale = game.potion;
  game.clock = monday + 10h;
  game.options.economy_file.clear();
  game.reopen();
  CHECK(game.price(game.potion) == 111);  // 100 x 1.01^10
  CHECK(game.price(game.sword, game.ann) == 1003);
  CHECK(game->status()->online == 0);
  CHECK(game->now() == monday + 10h);
  CHECK(game->quote(Side::buy, {}, stale).code() == Code::bad_handle);
  CHECK(stored_facts(game).checkpoint_event >= 3);
}

TEST_CASE("an operator's apply survives a restart, and a changed file is applied") {
  Game game(shop_file(), Storage::database);
  REQUIRE(game->apply(game.scratch.write("other.toml", shop_file({}, 200))));
  game.reopen();
  CHECK(game.price(game.potion) == 200);
  game.write(shop_file({}, 300));
  game.reopen();
  CHECK(game.price(game.potion) == 300);
}

TEST_CASE("events become durable unasked, by waiting and by flush") {
  std::atomic<EventNumber> told = 0;
  Game game(shop_file(), Storage::database,
            [&](Options& options) { options.on_durable = [&](EventNumber event) { told = event; }; });
  const auto buy = [&] { return game->buy(game.ann, game.sword).value().event; };
  EventNumber event = buy();
  CHECK(eventually([&] { return told == event; }));
  CHECK(stored_facts(game).last_event == event);
  REQUIRE(game->wait_durable(event = buy(), Duration::max()));
  CHECK(stored_facts(game).last_event == event);
  CHECK(game->wait_durable(event + 1, 1s).code() == Code::bad_argument);

  event = buy();
  game.pass(1s);
  REQUIRE(game->flush());
  CHECK(game->durable_event() == event);
  CHECK(stored_facts(game).clock == model::to_time(monday + 1s));
  game.pass(1s);
  CHECK(eventually([&] { return stored_facts(game).clock == model::to_time(monday + 2s); }));
  event = buy();
  REQUIRE(game->close());
  CHECK(told == event);
  CHECK(stored_facts(game).checkpoint_event == event);
}

TEST_CASE("with no database, events are durable at once and no file is made") {
  std::atomic<EventNumber> told = 0;
  Game game(shop_file(), Storage::memory,
            [&](Options& options) { options.on_durable = [&](EventNumber event) { told = event; }; });
  const EventNumber event = game->buy(game.ann, game.sword)->event;
  CHECK(game->durable_event() == event);
  CHECK(game->wait_durable(event, 0ms));
  CHECK(game->flush());
  CHECK(eventually([&] { return told == event; }));
  CHECK(std::distance(std::filesystem::directory_iterator(game.scratch.folder()), {}) == 1);
}

TEST_CASE("while the database is held up, the queue stays bounded and trades are refused until it recovers") {
  Game game(shop_file(), Storage::database, [](Options& options) {
    options.queue_limit = 40;
    options.stall_timeout = 200ms;
  });
  const Terms first = Terms{}.with_id("first");
  REQUIRE(eventually([&] { return game->buy(game.ann, game.sword, 1, first) && game->flush(); }));
  sqlite3* blocker = nullptr;
  sqlite3_open(game.options.database_file.c_str(), &blocker);
  REQUIRE(eventually([&] { return sqlite3_exec(blocker, "BEGIN IMMEDIATE", {}, {}, {}) == SQLITE_OK; }));

  Code code = Code::ok;
  for (int trades = 0; trades < 100 && code == Code::ok; ++trades)
    code = game->buy(game.ann, game.sword).code();
  CHECK(code == Code::unavailable);
  const Status status = game->status().value();
  CHECK((!status.available && !status.problem.empty() && status.queue_depth <= 40));
  CHECK(game->login(game.bob).code() == Code::unavailable);
  CHECK(game->flush().code() == Code::unavailable);
  CHECK(game->buy(game.ann, game.sword, 1, first)->duplicate);
  CHECK(game.price(game.sword) == 1000);
  CHECK(eventually([&] { return !game.alerts(AlertKind::storage_failed).empty(); }));

  sqlite3_close(blocker);
  CHECK(game->wait_durable(status.last_event, 60s));
  CHECK(eventually([&] { return !game.alerts(AlertKind::storage_recovered).empty(); }));
  CHECK(eventually([&] { return game->login(game.bob).code() == Code::ok; }));
  REQUIRE(game->close());
  CHECK(stored_facts(game).events == status.last_event + 1);
}

TEST_CASE("checkpoints are written beside trading, and agree with the journal") {
  Game game(shop_file("[rules.own]\ntype = 'demand'\nper_player = true\nper_buy = 1.1"), Storage::database,
            [](Options& options) { options.queue_limit = 256; });
  on_threads(2, [&](int thread) {
    for (std::uint64_t player = 0; player < 3000; ++player) {
      game->buy(game->player(player).value(), game.sword).value();
      if (thread == 0 && player % 500 == 0) game->tick(game->now() + 2min).value();
    }
  });
  CHECK(eventually([&] { return game->status()->checkpoints >= 2; }));
  game.reopen();
  CHECK(game.price(game.sword, game->player(2999).value()) == 1210);
  CHECK(store::Reader::open(game.options.database_file)->verify()->problems.empty());
}

}  // namespace
}  // namespace ducat::test
