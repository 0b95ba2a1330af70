#include "waits.hpp"

#include <thread>

namespace bench {

Longest longest_waits(Game& game, bool trading, const std::function<void()>& disturb) {
  std::atomic<bool> done{false};
  Longest longest;
  std::thread player([&] {
    const auto note = [](double& most, const auto& work) { most = std::max(most, 1000 * seconds(work)); };
    for (std::size_t i = 0; !done; ++i) {
      note(longest.quote_ms, [&] {
        game.economy.quote(ducat::Side::buy, game.players[0], game.items[i * 7919 % game.items.size()])
            .value();
      });
      if (trading && i % 10 == 0) note(longest.trade_ms, [&] { game.trade(); });
      note(longest.nothing_ms, [] {
        for (const auto until = Clock::now() + std::chrono::microseconds(5); Clock::now() < until;) {
        }
      });
    }
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  disturb();
  done = true;
  player.join();
  return longest;
}

}  // namespace bench
