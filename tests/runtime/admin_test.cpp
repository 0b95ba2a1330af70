#include "runtime/steering.hpp"

#include <filesystem>

#include "format/economy_file.hpp"
#include "store/reader.hpp"
#include "system/channel.hpp"

namespace ducat::test {
namespace {

using model::EventType;

TEST_CASE("commands reach the writer, running or stopped, and are durable and signed") {
  Game game(shop_file(), Storage::database);
  const std::string database = game.options.database_file;
  REQUIRE(game->login(game.ann));
  bool live = true;
  SUBCASE("running") {}
  SUBCASE("stopped") { live = !game->close(); }

  const runtime::AdminReply pinned = administer(database, pin_potion(77)).value();
  CHECK((pinned.live == live && pinned.receipt.event == 3));
  store::Reader reader = store::Reader::open(database).value();
  const Reason reason = reader.event(3).value().value_or(store::Event{}).command.reason;
  CHECK(reason.who == system::own_account() + " (cy)");
  CHECK(reason.why == "a sale");
  CHECK(administer(database, {.type = EventType::freeze, .item = "hat"}).code() == Code::unknown_item);

  const model::Command apply{
      .type = EventType::config,
      .config = format::parse_economy({"new.toml", shop_file("sell_ratio = 0.25")}).config};
  const runtime::AdminReply tried = administer(database, apply, true).value();
  CHECK((tried.receipt.event == 0 && !tried.change.differences.empty()));
  CHECK(tried.change.prices.back().after == Price{Code::ok, 250});
  CHECK(administer(database, apply)->receipt.event == 4);

  const std::vector<ImportedPlayer> players{{"cy", {{"gold", 4}}, {{"mine", 2}}, monday - 1h}, {"di"}};
  CHECK(runtime::import_players(database, players, {})->receipt.total == 2);
  CHECK(runtime::import_players(database, players, {})->receipt.total == 0);

  const model::Engine stored = reader.engine().value();
  CHECK((stored.summary().online == 1 && stored.summary().players == 3));
  CHECK(stored.now() == model::to_time(monday));
  const runtime::OwnerReport owner = ask_owner(database);
  CHECK((owner.running == live && owner.answered == live));
  if (live)
    CHECK((owner.status.now == monday && owner.status.players == 3 && has(owner.metrics, "ducat_players 3")));
  if (!live) game.reopen();
  CHECK(game.price(game.potion) == 77);
}

TEST_CASE("commands that come at once to a stopped database take turns") {
  Game game(shop_file(), Storage::database);
  REQUIRE(game->close());
  on_threads(3, [&](int thread) {
    CHECK(eventually(
        [&] { return administer(game.options.database_file, pin_potion(1 + thread)).code() == Code::ok; }));
  });
  game.reopen();
  CHECK(game->status()->last_event == 4);
  CHECK(!administer(game.scratch.path("none.db"), pin_potion(1)));
  CHECK(!std::filesystem::exists(game.scratch.path("none.db")));
}

TEST_CASE("a leap can be confirmed before the server starts") {
  Game game(shop_file(), Storage::database);
  game.clock = Instant(Duration(0));
  game.options.database_file = game.scratch.path("old.db");
  game.reopen();
  REQUIRE(game->close());
  CHECK(administer(game.options.database_file, {.type = EventType::confirm_leap})->receipt.event == 2);
  CHECK(administer(game.options.database_file, {.type = EventType::confirm_leap})->receipt.event == 0);
  game.options.clock = {};
  game.reopen();
  CHECK(game->status()->held_leap == 0ms);
}

TEST_CASE("a file in the socket's place is kept, with a warning") {
  Game game;
  game.scratch.write("game.db-socket", "mine");
  game.options.database_file = game.scratch.path("game.db");
  game.reopen();
  CHECK(has(game.log(), "game.db-socket"));
  REQUIRE(game->close());
  CHECK(game.scratch.read("game.db-socket") == "mine");
}

TEST_CASE("a request far larger than the channel's buffers arrives whole") {
  Game game(shop_file(), Storage::database);
  std::vector<ImportedPlayer> players;
  players.reserve(3000);
  for (int number = 0; number < 3000; ++number)
    players.push_back({std::string(100, 'p') + std::to_string(number)});
  const runtime::AdminReply reply = runtime::import_players(game.options.database_file, players, {}).value();
  CHECK((reply.live && reply.receipt.total == 3000));
}

}  // namespace
}  // namespace ducat::test
