// What other programs and people do to a database's files.
#include <filesystem>
#include <thread>

#include "fault/child.hpp"
#include "fault/trading.hpp"
#include "model/base/text.hpp"
#include "store/owner/sql.hpp"

namespace ducat::test {
namespace {

struct Meddled : Place {
  /// A server acknowledges that many more events, with a long name each, and is killed.
  void crash_after(int events) {
    Child server([&](Child& test) {
      Economy economy = must(Economy::open(options));
      for (int event = 0; event < events; ++event) {
        must(economy.login(must(economy.player(model::text(event, std::string(200, 'x'))))));
        if (event % 10 == 0) must(economy.flush());
      }
      must(economy.flush());
      test.say(model::text(economy.durable_event()));
      test.hear();
    });
    acknowledged = std::stoll(server.hear());
  }

  /// The steps of the manual.
  void restore(const std::string& backup) const {
    for (const char* ending : {"", "-wal", "-shm"}) std::filesystem::remove(path + ending);
    std::filesystem::copy_file(backup, path);
  }

  EventNumber last_stored() const { return Owner(path).engine.last_event(); }

  std::unique_ptr<Ledger> ledger = std::make_unique<Ledger>();
  Options options = options_for(*this, *ledger);
  EventNumber acknowledged = 0;
};

bool mentions(const std::string& message, const char* words) {
  return message.find(words) != std::string::npos;
}

TEST_CASE_FIXTURE(Meddled, "an owner commits nothing over a second writer, and refuses events") {
  options.stall_timeout = Duration(1000);
  Economy economy = must(Economy::open(options));
  must(trade(economy, *ledger));
  must(economy.flush());
  const std::string backup = scratch.path("backup");
  must(reader_of(path).backup(backup));
  const char* cause = "another program has written";
  std::function<void()> meddle;
  SUBCASE("by SQL") {
    meddle = [&] { sql(path, "INSERT INTO notes VALUES ('mine', 1)"); };
  }
  SUBCASE("by copying over the file") {
    meddle = [&] { scratch.write("economy.db", scratch.read("backup")); };
  }
  SUBCASE("with an index of its own") {
    cause = "economy.db-shm was deleted";
    meddle = [&] {
      std::filesystem::remove(path + "-shm");
      sql(path, "INSERT INTO notes VALUES ('mine', 1)");
    };
  }
  // Reading in this process would drop the owner's locks.
  const auto contents = [&] {
    const auto hash = [&](const char* file) { return std::hash<std::string>()(scratch.read(file)); };
    return Child([&](Child& test) { test.say(model::text(hash("economy.db"), hash("economy.db-wal"))); })
        .hear();
  };
  std::this_thread::sleep_for(Duration(200));  // a file's time is coarse, and upkeep may still be due
  REQUIRE(Child([&](Child&) { meddle(); }).finish() == 0);
  const std::string theirs = contents();
  (void)trade(economy, *ledger);
  REQUIRE(eventually([&] { return mentions(must(economy.status()).problem, cause); }));
  const Result<Receipt> refused = trade(economy, *ledger);
  REQUIRE(refused.code() == Code::unavailable);
  CHECK(mentions(refused.error().message(), cause));
  CHECK(economy.durable_event() == 2);
  (void)economy.close();
  CHECK(contents() == theirs);
}

TEST_CASE_FIXTURE(Meddled, "readers, backups and a writer that rolls back are no second writer") {
  Economy economy = must(Economy::open(options));
  for (int round = 0; round < 3; ++round) {
    must(trade(economy, *ledger));
    REQUIRE(eventually([&] { return economy.flush().code() == Code::ok; }));
    Child reader([&](Child&) {
      sql(path, "PRAGMA busy_timeout = 60000; SELECT * FROM trades; BEGIN; DELETE FROM notes; ROLLBACK");
      must(reader_of(path).backup(scratch.path(model::text("backup", round))));
      std::filesystem::permissions(path, std::filesystem::perms(0600));
    });
    REQUIRE(reader.finish() == 0);
  }
  const EventNumber last = must(trade(economy, *ledger)).event;
  must(economy.close());
  ledger->check(path, last);
}

TEST_CASE_FIXTURE(Meddled, "a WAL that is deleted after a crash is noticed, and there are ways on") {
  int events = 5;
  SUBCASE("in the first life") {}
  SUBCASE("after a clean close") { must(must(Economy::open(options)).close()); }
  SUBCASE("after another crash") { crash_after(3); }
  SUBCASE("after the WAL has filled") { events = 3000; }
  crash_after(events);
  CHECK(std::filesystem::file_size(path + "-wal") < 1200 * 8192);
  std::filesystem::rename(path + "-wal", scratch.path("aside"));
  for (const char* ending : {"-shm", "-lock", "-socket"}) std::filesystem::remove(path + ending);
  const std::string before = scratch.read("economy.db");
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Result<Economy> opened = Economy::open(options);
    REQUIRE(opened.code() == Code::bad_database);
    CHECK(mentions(opened.error().message(), "economy.db-wal"));
    CHECK(mentions(opened.error().message(), "ducat backup"));
    CHECK(reader_of(path).facts().code() == Code::bad_database);
    CHECK(mentions(problems_of(path), "economy.db-wal"));
  }
  CHECK((scratch.read("economy.db") == before));

  const std::string rescued = scratch.path("rescued");
  const EventNumber kept = must(reader_of(path).backup(rescued)).last_event;
  CHECK(kept <= acknowledged);
  std::filesystem::rename(scratch.path("aside"), path + "-wal");
  CHECK(last_stored() == acknowledged);
  restore(rescued);
  must(store::Store::open(path, {}));
  CHECK(must(reader_of(path).facts()).last_event == kept);
  must(must(Economy::open(options)).close());
  CHECK(problems_of(path) == "");
}

TEST_CASE_FIXTURE(Meddled, "a WAL that held nothing more may go") {
  crash_after(5);
  const EventNumber expected = acknowledged;
  SUBCASE("another program has folded it in") { sql(path, "SELECT count(*) FROM trades"); }
  SUBCASE("an owner has closed since") {
    last_stored();
    std::filesystem::remove(path + "-wal");
  }
  SUBCASE("a backup from before the crash is restored") {
    must(reader_of(path).backup(scratch.path("backup")));
    crash_after(5);
    restore(scratch.path("backup"));
  }
  REQUIRE(!std::filesystem::exists(path + "-wal"));
  CHECK(last_stored() == expected);
}

}  // namespace
}  // namespace ducat::test
