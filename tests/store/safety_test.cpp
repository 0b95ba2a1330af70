// Refusals, verifying and backups.

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <thread>

#include "store/owner/histories.hpp"
#include "store/owner/sql.hpp"

namespace ducat::test {
namespace {

namespace fs = std::filesystem;

bool says(const std::string& message, const char* words) { return message.find(words) != std::string::npos; }

TEST_CASE_FIXTURE(Story, "a file that is not a whole ducat database is refused untouched") {
  const std::string sound = scratch.read("economy.db");
  const char* cause = "not a ducat database";
  SUBCASE("text") { scratch.write("economy.db", plain_economy); }
  SUBCASE("one byte") { scratch.write("economy.db", "x"); }
  SUBCASE("another program's") {
    fs::remove(path);
    sql(path, "PRAGMA journal_mode = WAL; CREATE TABLE state (x); PRAGMA user_version = 1");
  }
  SUBCASE("newer") {
    sql(path, "PRAGMA user_version = 999");
    cause = "newer release";
  }
  for (const std::size_t size : {sound.size() - 1, sound.size() / 2, std::size_t{8192}, std::size_t{200}}) {
    SUBCASE(("cut to " + std::to_string(size)).c_str()) {
      scratch.write("economy.db", sound.substr(0, size));
      cause = "truncated";
    }
  }
  const std::string before = scratch.read("economy.db");
  const auto owned = store::Store::open(path, {});
  const auto read = store::Reader::open(path);
  REQUIRE(owned.code() == Code::bad_database);
  REQUIRE(read.code() == Code::bad_database);
  for (const std::string message : {owned.error().message(), read.error().message()}) {
    CHECK_MESSAGE((says(message, cause) && says(message, path.c_str())), message);
  }
  CHECK((scratch.read("economy.db") == before));
}

TEST_CASE_FIXTURE(Place, "a database that is missing is made only by an owner that asks") {
  CHECK(store::Reader::open(path).code() == Code::io_error);
  CHECK(store::Store::open(path, {.create = false}).code() == Code::io_error);
  CHECK(store::Store::open(scratch.path("no/folder.db"), {}).code() == Code::io_error);
  CHECK(store::Store::open(scratch.folder(), {}).code() == Code::bad_database);
  CHECK(fs::is_empty(scratch.folder()));
}

TEST_CASE_FIXTURE(Story, "a second owner is refused") {
  CHECK(!store::has_owner(path));
  Owner owner(path);
  const std::string before = scratch.read("economy.db");
  CHECK(store::Store::open(path, {}).code() == Code::database_in_use);
  CHECK(store::Store::open(scratch.path("./economy.db"), {}).code() == Code::database_in_use);
  CHECK((scratch.read("economy.db") == before));
  CHECK(store::has_owner(path));
  CHECK(store::Store::open(scratch.path("neighbour.db"), {}));
  owner.close();
  CHECK(!store::has_owner(path));
  CHECK(store::Store::open(path, {}));
}

TEST_CASE_FIXTURE(Place, "a database and its backup may have any name, at any depth") {
  const std::string name = "Ünï 世界 🪙 %41#.db";
  path = scratch.path(name);
  SUBCASE("short") {}
  SUBCASE("long") { path = scratch.path(std::string(200, 'd') + name); }
  Owner owner(path, plain_economy);
  owner.play(R"({"type":"buy","player":"ann","item":"potion"})");
  owner.commit();
  CHECK(store::has_owner(path));
  CHECK(must(reader_of(path).backup(scratch.path("копия"))).events == 2);
  CHECK(problems_of(path).empty());
  CHECK(scratch.read("копия").starts_with("SQLite format 3"));
  const auto is_there = [&](const fs::directory_entry& file) {
    return file.path().u8string().ends_with(u8"Ünï 世界 🪙 %41#.db-wal");
  };
  CHECK(std::any_of(fs::directory_iterator(scratch.folder()), {}, is_there));
}

TEST_CASE_FIXTURE(Story, "a hard link lets in no second owner") {
  Owner owner(path);
  const std::string link = scratch.path("link.db");
  fs::create_hard_link(path, link);
  CHECK(store::Store::open(link, {}).code() == Code::database_in_use);
  owner.close();
  fs::remove(link);
}

TEST_CASE_FIXTURE(Story, "a backup is not mixed with the WAL of the database that it replaced") {
  const std::string copy = scratch.path("copy");
  must(reader_of(path).backup(copy));
  Owner owner(path);
  owner.play(R"({"type":"buy","player":"ann","item":"potion"})");
  owner.commit();
  fs::copy_file(path + "-wal", copy + "-wal");
  const auto mixed = store::Store::open(copy, {});
  REQUIRE(mixed.code() == Code::bad_database);
  CHECK(says(mixed.error().message(), "move that file aside"));
  fs::remove(copy + "-wal");
  CHECK(Owner(copy).engine.last_event() == 24);
}

TEST_CASE_FIXTURE(Story, "verify finds planted damage") {
  const store::Verification verification = must(reader_of(path).verify());
  CHECK(verification.sound());
  CHECK(verification.events == 24);
  CHECK(verification.repriced.empty());
  const std::pair<const char*, const char*> plants[] = {
      {"UPDATE trade_rows SET total = total + 1 WHERE id = 3 * 2048", "was changed"},
      {"UPDATE trade_details SET order_id = 'o2' WHERE order_id = 'o1'", "was changed"},
      {"UPDATE event_rows SET why = 'a lie' WHERE event = 13", "was changed"},
      {"DELETE FROM trade_rows WHERE id = 4 * 2048 + 1", "was changed"},
      {"DELETE FROM event_rows WHERE event = 7", "event 7 is missing"},
      {"INSERT INTO trade_rows VALUES (25 * 2048, 0, 1, 0, 1, 1, 0, 1, 1, 1)", "past the journal's end"},
      {"UPDATE players SET name = 'eve' WHERE id = 1", "a name was changed"},
      {"UPDATE configs SET toml = replace(toml, '1000', '1001')", "configuration of event 1 was changed"},
      {"UPDATE checkpoints SET clock = clock + 1", "checkpoint 1 is damaged"},
      {"UPDATE candle_rows SET gold = gold + 1 WHERE gold = 950", "candle of sword at 2026-01-06T02:00:00Z"},
      {"DELETE FROM candle_rows WHERE gold = 700", "candle of potion"},
      {"UPDATE state SET last_event = 25", "event 25 is missing"}};
  const std::string sound = scratch.read("economy.db");
  for (const auto& plant : plants) {
    sql(scratch.write("economy.db", sound), plant.first);
    const std::string problems = problems_of(path);
    CHECK_MESSAGE(says(problems, plant.second), std::string(plant.first), " gives: ", problems);
  }
  for (std::size_t page = 8192; page < sound.size(); page += 8192) {
    scratch.write("economy.db", std::string(sound).replace(page, 8192, 8192, '\x55'));
    auto reader = store::Reader::open(path);
    CHECK_MESSAGE((reader.code() == Code::bad_database || !must(reader->verify()).sound()), page);
  }
}

TEST_CASE_FIXTURE(Place, "verify finds a checkpoint that the journal does not lead to") {
  Owner owner(path, plain_economy);
  model::Engine other = owner.engine.clone();
  owner.play(R"({"type":"buy","player":"ann","item":"potion"})");
  must(other.run({.type = model::EventType::buy, .player = "ann", .lines = {{"potion", 2}}}));
  other.begin_checkpoint(true);
  for (model::CheckpointPart part; !part.last && other.continue_checkpoint(part, 1000);) owner.commit(&part);
  CHECK(problems_of(path) == "the checkpoints hold another state than the journal leads to\n");
}

TEST_CASE_FIXTURE(Place, "backups and verdicts are sound while the owner writes") {
  Owner owner(path, busy_economy());
  owner.commit();
  std::atomic<EventNumber> stored = 0;
  std::jthread writer([&](const std::stop_token& stop) {
    for (Crowd crowd(2); !stop.stop_requested() && stored < 3000; stored = owner.engine.last_event()) {
      crowd.visit(owner.engine, 5);
      owner.keep_up();
      must(owner.store->finish());
    }
  });
  for (EventNumber round = 1; round <= 3; ++round) {
    while (stored < 50 * round) std::this_thread::yield();
    const std::string copy = scratch.path("copy" + std::to_string(round));
    const store::Facts facts = must(reader_of(path).backup(copy));
    CHECK(facts.last_event >= 50 * round);
    CHECK(problems_of(copy).empty());
    CHECK(problems_of(path).empty());
    CHECK(Owner(copy).engine.last_event() == facts.last_event);
  }
}

TEST_CASE_FIXTURE(Place, "a backup that is interrupted leaves nothing behind") {
  Owner owner(path, plain_economy);
  for (int cart = 0; cart < 10; ++cart)
    owner.run({.type = model::EventType::buy, .player = "ann", .lines = {2000, {"ale"}}});
  owner.commit();
  const Scratch vault;
  store::Reader reader = reader_of(path);
  const auto interrupt = [](std::int64_t, std::int64_t) { throw std::logic_error("stop"); };
  CHECK_THROWS_WITH((void)reader.backup(vault.path("copy"), interrupt), "stop");
  CHECK(fs::is_empty(vault.folder()));
  CHECK(must(reader.backup(vault.path("copy"))).events == 11);
}

TEST_CASE_FIXTURE(Story, "a backup replaces nothing") {
  const Scratch vault;
  const std::string taken = vault.write("taken", "precious");
  CHECK(reader_of(path).backup(taken).code() == Code::bad_argument);
  CHECK(reader_of(path).backup(path).code() == Code::bad_argument);
  CHECK(reader_of(path).backup(vault.path("no/folder")).code() == Code::io_error);
  CHECK(vault.read("taken") == "precious");
  must(reader_of(path).backup(vault.path("copy")));
  CHECK(std::distance(fs::directory_iterator(vault.folder()), {}) == 2);
}

}  // namespace
}  // namespace ducat::test
