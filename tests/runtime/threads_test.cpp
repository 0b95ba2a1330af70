#include "runtime/game.hpp"

#include <latch>
#include <numeric>
#include <thread>

#include "runtime/read_gate.hpp"
#include "store/reader.hpp"

namespace ducat::test {
namespace {

TEST_CASE("two buyers never get the same unit") {
  Game game(shop_file("[rules.shelf]\ntype = 'stock'\nitems = ['sword']\ntarget = 2000\nadd = -1"),
            Storage::database, [](Options& options) { options.queue_limit = 128; });
  std::array<std::vector<Money>, 4> paid;
  on_threads(4, [&](int thread) {
    const Player buyer = game->player(static_cast<std::uint64_t>(thread)).value();
    while (const auto receipt = game->buy(buyer, game.sword))
      paid.at(static_cast<std::size_t>(thread)).push_back(receipt->total);
  });
  std::vector<Money> all;
  for (const auto& some : paid) all.insert(all.end(), some.begin(), some.end());
  std::sort(all.begin(), all.end());
  std::vector<Money> each_once(2000);
  std::iota(each_once.begin(), each_once.end(), 1000);
  CHECK(all == each_once);
}

/// Calls `change` on one thread while others keep checking `is_whole`, until both have had many turns.
void check_readers_beside(int turns, const std::function<void(int)>& change,
                          const std::function<bool()>& is_whole) {
  std::atomic<bool> done = false;
  std::atomic<int> reads = 0;
  std::atomic<int> torn = 0;
  on_threads(3, [&](int thread) {
    if (thread == 0) {
      for (int turn = 0; turn < turns || reads.load(std::memory_order_relaxed) < 20'000; ++turn) change(turn);
      done = true;
    }
    while (!done) {
      if (!is_whole()) ++torn;
      reads.fetch_add(1, std::memory_order_relaxed);
    }
  });
  CHECK(torn == 0);
}

TEST_CASE("a reader never sees half an event") {
  // Each event moves two things that cancel out.
  Game game(shop_file(R"(resale_window = "0s"
[rules]
up = { type = "demand", items = ["sword"], per_buy = 2, per_sell = 0.5 }
down = { type = "demand", items = ["sword"], per_buy = 0.5, per_sell = 2, scope = "all" }
plus = { type = "player", stat = "a", add = 1 }
minus = { type = "player", stat = "b", add = -1 }
)"));
  const Stat a = game->stat("a").value();
  const Stat b = game->stat("b").value();
  const auto change = [&](int turn) {
    (turn % 2 == 0 ? game->buy(game.bob, game.sword) : game->sell(game.bob, game.sword)).value();
    game->change_stats(game.ann, {{a, 1, true}, {b, 1, true}}).value();
  };
  check_readers_beside(4000, change, [&] {
    ItemPrices line{game.sword};
    return game->prices(game.ann, &line, 1) && line.buy.total == 1000 && line.sell.total == 500 &&
           game.price(game.sword, game.ann) == 1000;
  });
}

TEST_CASE("quotes go on while files are applied and players come and go") {
  const std::string personal =
      "[rules.own]\ntype = 'demand'\nper_player = true\nitems = ['sword']\nper_buy = 2";
  Game game(shop_file(personal), Storage::memory,
            [](Options& options) { options.stall_timeout = 1ms; });  // frees often
  const std::array files{game.scratch.write("a.toml", shop_file(personal, 200)), game.options.economy_file};
  std::atomic<Player> latest = game.ann;
  const auto change = [&](int turn) {
    game->apply(files.at(static_cast<std::size_t>(turn % 2))).value();
    const Player player = game->player("passer-by").value();
    latest = player;
    game->buy(player, game.sword).value();
    game->forget(player).value();
  };
  check_readers_beside(100, change, [&] {
    const Money potion = game.price(game.potion);
    const Money sword = game.price(game.sword, latest);
    return (potion == 100 || potion == 200) && (sword == 1000 || sword == 2000);
  });
}

TEST_CASE("closing with calls in flight stores every accepted trade") {
  Game game(shop_file(), Storage::database, [](Options& options) {
    options.ticking = Ticking::own_thread;
    options.queue_limit = 16;
  });
  std::atomic<int> accepted = 0;
  on_threads(6, [&](int thread) {
    if (thread == 0) {
      CHECK(eventually([&] { return accepted > 100; }));
      CHECK(game->close());
      return;
    }
    Code code = Code::ok;
    while (code == Code::ok) {
      code = thread == 1   ? game->quote(Side::buy, game.ann, game.sword).code()
             : thread == 2 ? game->flush().code()
             : thread == 3 ? game->metrics().code()
                           : game->buy(game.ann, game.sword).code();
      if (thread > 3 && code == Code::ok) ++accepted;
    }
    CHECK(code == Code::closed);
  });
  game.reopen();
  CHECK(game->status()->last_event == 1 + accepted);
}

TEST_CASE("ticks and commits go on beside a thread that trades flat out") {
  Game game(shop_file(), Storage::database, [](Options& options) { options.ticking = Ticking::own_thread; });
  const std::jthread trader([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) game->buy(game.ann, game.sword).value();
  });
  REQUIRE(eventually([&] { return game->durable_event() > 100; }));
  game.clock = monday + 1h;
  CHECK(eventually([&] { return game->now() == monday + 1h; }));
  CHECK(game->flush());
}

TEST_CASE("a callback may not close the economy, but may drop its last copy") {
  Game game(shop_file(), Storage::database);
  std::atomic<Code> closing = Code::ok;
  std::latch handed_over(1);
  game.options.on_durable = [&](EventNumber event) {
    if (event != 2) return;
    handed_over.wait();
    const Code code = game->close().code();
    game.economy.reset();
    closing = code;
  };
  game.reopen();
  game->login(game.ann).value();
  handed_over.count_down();
  REQUIRE(eventually([&] { return closing == Code::bad_argument; }));
  CHECK(eventually([&] { return !store::has_owner(game.options.database_file); }));
}

TEST_CASE("the read gate waits for a reader inside, with the kernel's barrier or without") {
  using runtime::ReadGate;
  for (const auto barrier : {ReadGate::Barrier::kernel, ReadGate::Barrier::none}) {
    const auto gate = std::make_unique<ReadGate>(barrier);
    for (int wave = 0; wave < 3; ++wave) {
      constexpr int readers = 40;
      std::latch inside(readers);
      std::array<bool, readers> leaving{};  // plain, so that a sanitizer checks the ordering too
      on_threads(readers + 1, [&](int thread) {
        if (thread == readers) {
          inside.wait();
          CHECK(gate->wait_for_readers());
          CHECK(std::count(leaving.begin(), leaving.end(), true) == readers);
          return;
        }
        const ReadGate::Visit visit(*gate);
        inside.arrive_and_wait();
        std::this_thread::sleep_for(thread * 1ms);
        leaving.at(static_cast<std::size_t>(thread)) = true;
      });
    }
  }
}

}  // namespace
}  // namespace ducat::test
