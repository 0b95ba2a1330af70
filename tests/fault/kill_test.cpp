#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "fault/disk.hpp"
#include "fault/trading.hpp"

namespace ducat::test {
namespace {

constexpr int trades_per_life = 200;

/// Each is counted from the start of a life.
enum class Trigger : std::uint8_t { receipts, disk_calls, microseconds };

struct Fate {
  Trigger trigger;
  int count;
  const char* settings;
};

/// What outlives a server.
struct Witness {
  Ledger ledger;
  std::atomic<model::Time> clock = opening;
};

void die() { kill(getpid(), SIGKILL); }

/// Opens, trades on three threads and closes. The clock races, so that checkpoints and pruning fall due.
void serve(const Place& place, Witness& witness, const Fate& fate) {
  Options options = options_for(place, witness.ledger, fate.settings);
  options.ticking = Ticking::own_thread;
  options.tick_interval = Duration(1);
  options.clock = [&] { return model::to_instant(witness.clock); };
  Disk disk;
  int calls = 0;
  disk.set_fault([&](Disk::Call) {
    if (++calls == fate.count) die();
    return SQLITE_OK;
  });
  if (fate.trigger == Trigger::disk_calls) options.sqlite_vfs = Disk::vfs_name;
  Economy economy = must(Economy::open(options));
  std::atomic<int> trades = 0;
  std::array<std::thread, 3> traders;
  for (std::thread& trader : traders) {
    trader = std::thread([&] {
      for (int number = ++trades; number <= trades_per_life; number = ++trades) {
        const Result<Receipt> receipt = trade(economy, witness.ledger);
        if (fate.trigger == Trigger::receipts && number == fate.count) die();
        witness.clock += 5 * model::minute;
        if (receipt && number % 16 == 0) (void)economy.wait_durable(receipt->event, Duration(1000));
      }
    });
  }
  for (std::thread& trader : traders) trader.join();
  must(economy.close());
}

void serve_until_killed(const Place& place, Witness& witness, const Fate& fate) {
  const pid_t server = fork();
  REQUIRE(server >= 0);
  if (server == 0) {
    try {
      serve(place, witness, fate);
      die();
    } catch (const std::exception& error) {
      std::fputs(error.what(), stderr);
    }
    _exit(1);
  }
  if (fate.trigger == Trigger::microseconds) {
    std::this_thread::sleep_for(std::chrono::microseconds(fate.count));
    kill(server, SIGKILL);
  }
  int status = 0;
  REQUIRE(waitpid(server, &status, 0) == server);
  REQUIRE((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
}

TEST_CASE("after each of 240 kills, every acknowledged event is there once and in order") {
  void* const shared =
      mmap(nullptr, sizeof(Witness), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(shared != MAP_FAILED);  // NOLINT(performance-no-int-to-ptr): the system's own constant
  EventNumber acknowledged = 0;
  int lost = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Place place;
    Witness& witness = *new (shared) Witness;
    Ledger& ledger = witness.ledger;
    Crowd dice(seed);
    for (int life = 0; life < 8; ++life) {
      INFO("seed ", seed, ", life ", life);
      const int trigger = dice.below(3);
      const int count = 1 + dice.below(std::array{trades_per_life, 250, 40'000}.at(trigger));
      serve_until_killed(place, witness,
                         {static_cast<Trigger>(trigger), count, seed % 3 == 0 ? "retention = '2d'" : ""});
      // A copy is checked, so that the next server has to recover by itself.
      const Place copy;
      for (const auto& file : std::filesystem::directory_iterator(place.scratch.folder())) {
        if (file.is_regular_file()) std::filesystem::copy(file, copy.scratch.folder());
      }
      const EventNumber last = ledger.check(copy.path, ledger.acknowledged);
      for (Ledger::Entry& entry : std::span(ledger.by_event).subspan(last + 1))
        lost += entry.total.exchange(0) != 0;
    }
    acknowledged += ledger.acknowledged;
  }
  munmap(shared, sizeof(Witness));
  // The kills did come in the midst of trading.
  CHECK(acknowledged > 5000);
  CHECK(lost > 0);
}

}  // namespace
}  // namespace ducat::test
