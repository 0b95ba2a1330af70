#include <ducat/ducat.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "fault/child.hpp"
#include "fault/disk.hpp"
#include "fault/trading.hpp"
#include "model/base/text.hpp"
#include "runtime/admin.hpp"
#include "store/owner/sql.hpp"
#include "system/channel.hpp"

namespace ducat::test {
namespace {

struct Forking : Place {
  Forking() { options.stall_timeout = std::chrono::minutes(1); }

  EventNumber trade_durably(Economy& economy) const {
    const EventNumber event = must(trade(economy, *ledger)).event;
    must(economy.flush());
    return event;
  }

  std::unique_ptr<Ledger> ledger = std::make_unique<Ledger>();
  Options options = options_for(*this, *ledger);
};

bool blames_fork(std::string_view message) { return message.find("forked") != std::string_view::npos; }

/// The calls that are not refused as they should be.
std::string unrefused_calls(Economy& economy, Player ann, Item item, const std::string& file) {
  std::string wrong;
  const auto expect = [&](const char* call, const auto& result) {
    if (result.code() != Code::closed || !blames_fork(result.error().message()))
      wrong += model::text(call, ' ');
  };
  expect("quote", economy.quote(Side::buy, ann, item));
  expect("quote of several", economy.quote(Side::sell, ann, item, 3));
  expect("cart", economy.quote(Side::buy, ann, std::vector<Line>{{item}}));
  expect("prices", economy.prices(ann, {item}));
  expect("player", economy.player("bob"));
  expect("buy", economy.buy(ann, item));
  expect("offer", economy.offer(Side::buy, ann, {item}));
  expect("refund", economy.refund("1"));
  expect("receipt", economy.receipt("1"));
  expect("login", economy.login(ann));
  expect("import", economy.import_players({{"cy"}}));
  expect("freeze", economy.freeze({}));
  expect("confirm_leap", economy.confirm_leap());
  expect("tick", economy.tick());
  expect("tick to", economy.tick(economy.now()));
  expect("flush", economy.flush());
  expect("wait_durable", economy.wait_durable(1, std::chrono::hours(1)));
  expect("metrics", economy.metrics());
  expect("apply", economy.apply(file));
  expect("buy_async", economy.buy_async(ann, {{item}}, {}, [](const auto&) {}));
  expect("close", economy.close());
  if (economy.now() != model::to_instant(opening) || economy.durable_event() < 1) wrong += "now ";
  return wrong;
}

/// Does `work` over and over, on two threads.
std::array<std::jthread, 2> keep_busy(const std::function<void()>& work) {
  const auto repeat = [work](const std::stop_token& stop) {
    while (!stop.stop_requested()) work();
  };
  return {std::jthread(repeat), std::jthread(repeat)};
}

TEST_CASE_FIXTURE(Forking, "a child is refused every call, whatever other threads were doing") {
  SUBCASE("with a database") {}
  SUBCASE("without one") { options.database_file.clear(); }
  options.on_durable = {};
  std::optional<Economy> economy = must(Economy::open(options));
  const Player ann = must(economy->player("ann"));
  const Item item = must(economy->item("i0"));
  {
    const auto traders = keep_busy([&] {
      (void)economy->login(ann);
      (void)economy->quote(Side::buy, ann, item);
#ifndef DUCAT_UNDER_ASAN  // its allocator takes no care of a fork, so the child could find that locked
      (void)economy->preview(options.economy_file);
      (void)economy->flush();
#endif
    });
    for (int round = 0; round < 40; ++round) {
      Child child([&](Child& parent) {
        std::string said = unrefused_calls(*economy, ann, item, options.economy_file);
        economy.reset();
        Options own = options;
        own.database_file = scratch.path(model::text(round, ".db"));
        if (round == 0 && !options.database_file.empty())
          said += Economy::open(options).code() == Code::database_in_use ? "" : "second owner";
        must(must(Economy::open(own)).close());
        parent.say(said);
      });
      REQUIRE(child.hear() == "");
      REQUIRE(child.finish() == 0);
    }
  }
  must(economy->close());
  if (!options.database_file.empty()) CHECK(problems_of(path) == "");
}

TEST_CASE_FIXTURE(Forking,
                  "a child that exits with a static economy leaves the parent its locks and socket") {
  Child host([&](Child& test) {
    std::atexit([] { _exit(0); });  // after the economy's destructor, and before any leak checker
    static Economy economy = must(Economy::open(options));
    trade_durably(economy);
    test.say(model::text(Child([](Child&) { std::exit(1); }).finish()));
    test.hear();
    test.say(model::text(trade_durably(economy)));
    must(economy.close());
  });
  REQUIRE(host.hear() == "0");
  CHECK(store::has_owner(path));
  const auto frozen = must(runtime::administer(path, {.type = model::EventType::freeze, .item = "i1"}));
  CHECK(frozen.live);
  CHECK(frozen.receipt.event == 3);
  host.say("go on");
  CHECK(host.hear() == "4");
  CHECK(host.finish() == 0);
  CHECK(problems_of(path) == "");
}

TEST_CASE_FIXTURE(Forking, "a daemon opens the database that its parent had open") {
  bool closes = false;
  SUBCASE("the parent closes it") { closes = true; }
  SUBCASE("the parent just ends") {}
  Child host([&](Child& test) {
    Economy inherited = must(Economy::open(options));
    trade_durably(inherited);
    const Child daemon([&](Child&) {
      test.say("forked");
      test.hear();
      Economy economy = must(Economy::open(options));
      test.say(model::text(trade_durably(economy)));
      test.hear();
      test.say(model::text(trade_durably(economy)));
      test.hear();
      must(economy.close());
      test.say("closed");
    });
    if (closes) must(inherited.close());
    _exit(0);
  });
  REQUIRE(host.hear() == "forked");
  REQUIRE(host.finish() == 0);
  CHECK(!store::has_owner(path));
  CHECK(!must(system::call_owner(path, "status\n\n", Duration(1000))));
  host.say("open");
  REQUIRE(host.hear() == "3");
  // Unless the daemon holds SQLite's own locks, this connection takes itself for the last and deletes the
  // WAL.
  CHECK(sql(path, "SELECT count(*) FROM trades") == "2");
  CHECK(std::filesystem::exists(path + "-wal"));
  host.say("trade");
  REQUIRE(host.hear() == "4");
  CHECK(sql(path, "SELECT count(*) FROM trades") == "3");
  host.say("close");
  REQUIRE(host.hear() == "closed");
  CHECK(problems_of(path) == "");
}

TEST_CASE_FIXTURE(Forking, "a daemon need not wait for its parent to end") {
  Child host([&](Child& test) {
    Economy inherited = must(Economy::open(options));
    trade_durably(inherited);
    const Child daemon([&](Child& parent) {
      parent.say("opening");
      const Result<Economy> economy = Economy::open(options);
      test.say(economy ? model::text(economy->durable_event()) : economy.error().message());
      _exit(0);
    });
    daemon.hear();
    std::this_thread::sleep_for(Duration(50));
    _exit(0);
  });
  CHECK(host.hear() == "2");
}

TEST_CASE_FIXTURE(Forking, "a fork goes ahead while the disk hangs") {
  Disk disk;
  options.sqlite_vfs = Disk::vfs_name;
  Economy economy = must(Economy::open(options));
  const Player ann = must(economy.player("ann"));
  const Item item = must(economy.item("i0"));
  disk.set_stalled(true);
  const EventNumber last = must(trade(economy, *ledger)).event;
  CHECK(eventually([&] { return disk.is_holding_a_call(); }));
  Child child([&](Child& parent) {
    parent.say(unrefused_calls(economy, ann, item, options.economy_file));
    parent.say(Economy::open({options.economy_file, scratch.path("own.db")}).error().message());
  });
  disk.set_stalled(false);
  CHECK(child.hear() == "");
  CHECK(blames_fork(child.hear()));
  must(economy.close());
  ledger->check(path, last);
}

TEST_CASE_FIXTURE(Forking, "a child is refused its parent's C handle, and can open its own") {
  const ducat_options c_options{.size = sizeof c_options, .economy_file = options.economy_file.c_str()};
  ducat_economy economy{};
  ducat_item item{};
  REQUIRE(ducat_open(&c_options, &economy) == DUCAT_OK);
  REQUIRE(ducat_find_item(economy, "i0", &item) == DUCAT_OK);
  const auto quote = [&] {
    std::int64_t total = 0;
    return ducat_quote(economy, DUCAT_BUY, {}, item, 1, nullptr, &total);
  };
  {
    const auto callers = keep_busy(quote);
    for (int round = 0; round < 20; ++round) {
      Child child([&](Child& parent) {
        const auto refused = [](ducat_code code) {
          return code == DUCAT_CLOSED && blames_fork(ducat_last_error()) ? "refused " : "wrong ";
        };
        std::int64_t now_ms = 0;
        std::string said = refused(quote());
        said += refused(ducat_now(economy, &now_ms));
        said += refused(ducat_close(economy));
        ducat_economy own{};
        parent.say(ducat_open(&c_options, &own) == DUCAT_OK && ducat_close(own) == DUCAT_OK ? said
                                                                                            : "not opened");
      });
      REQUIRE(child.hear() == "refused refused refused ");
    }
  }
  CHECK(quote() == DUCAT_OK);
  CHECK(ducat_close(economy) == DUCAT_OK);
}

}  // namespace
}  // namespace ducat::test
