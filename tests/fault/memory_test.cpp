// SQLite's allocations fail in turn. There are thousands, so these drive the store with no thread to wait
// for.
#include <filesystem>

#include "fault/disk.hpp"
#include "store/owner/histories.hpp"

namespace ducat::test {
namespace {

/// Takes over SQLite's allocator, which can only be done while it has no connections.
class Famine {
 public:
  Famine() {
    sqlite3_shutdown();
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real);
    sqlite3_mem_methods methods = real;
    methods.xMalloc = [](int size) { return --countdown == 0 ? nullptr : real.xMalloc(size); };
    methods.xRealloc = [](void* old, int size) {
      return --countdown == 0 ? nullptr : real.xRealloc(old, size);
    };
    sqlite3_config(SQLITE_CONFIG_MALLOC, &methods);
  }
  ~Famine() {
    sqlite3_shutdown();
    sqlite3_config(SQLITE_CONFIG_MALLOC, &real);
  }

  /// Runs `attempt` with its first allocation failing, then its second, and so on, each time followed by
  /// `check`.
  static void fail_each(const std::function<void()>& attempt, const std::function<void()>& check,
                        int stride = 1) {
    std::int64_t nth = 1;
    for (bool reached = true; reached; nth += stride) {
      CAPTURE(nth);
      countdown = nth;
      attempt();
      reached = std::exchange(countdown, 0) <= 0;
      check();
    }
    CHECK(nth > 20);
  }

 private:
  static inline sqlite3_mem_methods real{};
  static inline std::int64_t countdown = 0;
};

struct Starved : Famine, Disk, Place {
  /// SQLite can do without some of its allocations.
  template <class T>
  static bool went_through(const Result<T>& result) {
    if (!result) REQUIRE(std::string(result.error().message()) == "out of memory");
    return result.code() == Code::ok;
  }
};

// Nearly all of these are SQLite's own, as it parses the schema, so a sample will do.
TEST_CASE_FIXTURE(Starved, "after an allocation fails in creating a database, the next try succeeds") {
  const store::Store::Options options{.vfs = vfs_name};
  fail_each([&] { went_through(store::Store::open(path, options)); },
            [&] {
              must(store::Store::open(path, options));
              for (const char* ending : {"", "-wal", "-shm"}) std::filesystem::remove(path + ending);
            },
            53);
}

TEST_CASE_FIXTURE(Starved,
                  "whichever allocation fails in opening, the state is right or the file refused untouched") {
  std::uint64_t digest = 0;
  {
    Owner owner(path, plain_economy);
    owner.keep_up();
    owner.play(R"({"type":"buy","player":"ann","item":"potion","id":"a"})");
    owner.commit();
    digest = owner.engine.digest();
  }
  const std::string before = scratch.read("economy.db");
  fail_each(
      [&] {
        model::Engine engine;
        const auto store = store::Store::open(path, {.vfs = vfs_name});
        if (went_through(store) && went_through((*store)->load(engine))) REQUIRE(engine.digest() == digest);
      },
      [&] { REQUIRE((scratch.read("economy.db") == before)); });
}

TEST_CASE_FIXTURE(Starved, "whichever allocation fails in writing, a retry stores everything once") {
  model::Engine engine({.journal = true});
  must(engine.configure(config_of(busy_economy("retention = '1d'")), 0));
  Crowd crowd(4);
  std::unique_ptr<store::Store> store;
  model::Batch batch;
  model::CheckpointPart part;
  bool committed = false;
  const auto prepare = [&] {
    store.reset();
    store = must(store::Store::open(path, {.vfs = vfs_name}));
    model::Engine reopened;
    must(store->load(reopened));
    if (reopened.config()) REQUIRE(reopened.digest() == engine.digest());
    crowd.visit(engine, 3, 3 * model::hour);
    engine.begin_checkpoint(true);
    REQUIRE(engine.continue_checkpoint(part, 100'000));
    engine.take_batch(batch);
  };
  prepare();
  fail_each(
      [&] {
        committed = went_through(store->commit(batch, &part));
        if (!committed || !went_through(store->finish())) return;
        for (Result<bool> more = true; went_through(more) && *more;) more = store->maintain();
      },
      [&] {
        if (!committed) must(store->commit(batch, &part));
        while (must(store->maintain())) {
        }
        prepare();
      });
  CHECK(must(reader_of(path).facts()).first_event > 1);
  CHECK(problems_of(path) == "");
}

}  // namespace
}  // namespace ducat::test
