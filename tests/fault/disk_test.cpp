#include "fault/disk.hpp"
#include "fault/trading.hpp"

namespace ducat::test {
namespace {

struct Rig : Place {
  Rig() { options.sqlite_vfs = Disk::vfs_name; }

  /// Each round is long enough for a checkpoint to fall due. It waits out any failure.
  void trade_rounds(
      Economy& economy, int rounds, const std::function<void()>& after_flush = [] {}) {
    for (int round = 0; round < rounds; ++round) {
      for (int i = 0; i < 4; ++i)
        REQUIRE(eventually([&] { return trade(economy, *ledger).code() == Code::ok; }));
      must(economy.tick(economy.now() + std::chrono::hours(10)));
      REQUIRE(eventually([&] { return economy.flush().code() == Code::ok; }));
      after_flush();
    }
  }

  /// Trades until refused, as the disk is broken. Then the disk is mended, and nothing else is done to help.
  void check_outage(Economy& economy, const char* cause, const std::function<void()>& mend) {
    const int receipts_before = ledger->receipts;
    CHECK(eventually([&] { return trade(economy, *ledger).code() == Code::unavailable; }));
    const Status status = must(economy.status());
    CHECK(!status.available);
    CHECK_MESSAGE(status.problem.find(cause) != std::string::npos, status.problem);
    const Item item = must(economy.item("i0"));
    const Money price = must(economy.quote(Side::buy, {}, item)).total;
    for (int i = 0; i < 100; ++i) {
      CHECK(trade(economy, *ledger).code() == Code::unavailable);
      CHECK(must(economy.quote(Side::buy, {}, item)).total == price);
    }
    CHECK(economy.flush().code() == Code::unavailable);
    CHECK(economy.durable_event() < status.last_event);
    // One batch may be on its way to the disk while the next one fills.
    CHECK(ledger->receipts - receipts_before <= 2 * (queue_limit + 1));
    CHECK(must(economy.status()).last_event == status.last_event);

    mend();
    REQUIRE(eventually([&] { return economy.durable_event() == status.last_event; }));
    REQUIRE(eventually([&] { return must(economy.status()).available; }));
    trade_rounds(economy, 1);
    must(economy.close());
    ledger->check(path, status.last_event + 4);
  }

  Economy open_for_outage() {
    options.queue_limit = queue_limit;
    options.on_alert = [this](const Alert& alert) {
      failures += alert.kind == AlertKind::storage_failed;
      recoveries += alert.kind == AlertKind::storage_recovered;
    };
    Economy economy = must(Economy::open(options));
    trade_rounds(economy, 1);
    return economy;
  }

  static constexpr int queue_limit = 64;
  Disk disk;
  std::unique_ptr<Ledger> ledger = std::make_unique<Ledger>();
  Options options = options_for(*this, *ledger, "retention = '1d'");
  std::atomic<int> failures = 0;
  std::atomic<int> recoveries = 0;
};

/// Fails the first such call of an economy's life, then the second of a new one's, and so on to the last.
int fail_each(Disk::Call failing, int error) {
  for (int nth = 1;; ++nth) {
    CAPTURE(nth);
    Rig rig;
    int calls = 0;
    rig.disk.set_fault(
        [&](Disk::Call call) { return call == failing && ++calls == nth ? error : SQLITE_OK; });
    Result<Economy> opened = Economy::open(rig.options);
    if (!opened) {
      REQUIRE_MESSAGE(opened.code() == Code::io_error, std::string(opened.error().message()));
      opened = Economy::open(rig.options);
    }
    Economy economy = must(opened);
    rig.trade_rounds(economy, 2);
    const EventNumber last = must(economy.status()).last_event;
    (void)economy.close();
    rig.ledger->check(rig.path, last);
    if (calls < nth) return calls;
  }
}

TEST_CASE("whichever write fails, nothing accepted is lost") {
  CHECK(fail_each(Disk::Call::write, SQLITE_IOERR_WRITE) > 50);
}

TEST_CASE("whichever sync fails, nothing accepted is lost") {
  CHECK(fail_each(Disk::Call::sync, SQLITE_IOERR_FSYNC) > 5);
}

TEST_CASE_FIXTURE(Rig, "a power cut at any moment keeps what was acknowledged") {
  // Just before a sync, the most is acknowledged and any part of the writes since the last may be lost.
  std::mt19937 random(1);
  std::mutex cutting;
  std::vector<std::pair<Files, EventNumber>> cuts;
  const auto cut = [&](double chance) {
    const EventNumber promised = ledger->acknowledged;
    Files files = disk.after_power_cut(chance, random);
    const std::lock_guard lock(cutting);
    cuts.emplace_back(std::move(files), promised);
  };
  disk.set_fault([&](Disk::Call call) {
    for (const double chance : {0.0, 0.5, 0.95, 1.0}) {
      if (call == Disk::Call::sync) cut(chance);
    }
    return SQLITE_OK;
  });
  for (int life = 0; life < 2; ++life) {
    Economy economy = must(Economy::open(options));
    trade_rounds(economy, 4, [&] { cut(0); });
    must(economy.close());
    cut(0);
  }
  CHECK(cuts.back().second > 32);
  for (const auto& [files, promised] : cuts) {
    const Place after;
    after.scratch.write("economy.db-lock", "");
    for (const auto& file : files) after.scratch.write(file.first, file.second);
    ledger->check(after.path, promised);
  }
}

TEST_CASE_FIXTURE(Rig, "with the disk full, quotes go on and trades wait for it to recover") {
  options.stall_timeout = std::chrono::minutes(1);
  Economy economy = open_for_outage();
  disk.set_stalled(true);  // so that a trade is accepted before any write can fail
  CHECK(trade(economy, *ledger));
  disk.set_fault([](Disk::Call call) { return call == Disk::Call::write ? SQLITE_FULL : SQLITE_OK; });
  disk.set_stalled(false);
  check_outage(economy, "the disk is full", [&] { disk.set_fault({}); });
  CHECK(failures == 1);
  CHECK(recoveries == 1);
}

TEST_CASE_FIXTURE(Rig, "with the disk stalled, quotes go on and trades wait for it to recover") {
  options.stall_timeout = Duration(1000);
  Economy economy = open_for_outage();
  disk.set_stalled(true);
  check_outage(economy, "stalled", [&] { disk.set_stalled(false); });
}

// What a kill can lose is measured here in commits, since any limit in time would fail on a loaded machine.
TEST_CASE_FIXTURE(Rig, "a trade is stored unasked, by the commit after the one under way") {
  std::atomic<int> commits = 0;
  options.on_durable = [&](EventNumber event) {
    ++commits;
    ledger->acknowledged = event;
  };
  options.stall_timeout = std::chrono::minutes(1);
  Economy economy = must(Economy::open(options));
  EventNumber last = must(trade(economy, *ledger)).event;
  REQUIRE(eventually([&] { return ledger->acknowledged == last; }));
  disk.set_stalled(true);
  must(trade(economy, *ledger));
  const bool held = eventually([&] { return disk.is_holding_a_call(); });
  const int commits_before = commits;
  for (int i = 0; i < 1000; ++i) last = trade(economy, *ledger).value().event;
  disk.set_stalled(false);
  REQUIRE(held);
  REQUIRE(eventually([&] { return ledger->acknowledged == last; }));
  CHECK(commits - commits_before <= 2);
}

}  // namespace
}  // namespace ducat::test
