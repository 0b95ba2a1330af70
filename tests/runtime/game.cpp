#include "runtime/game.hpp"

#include <thread>

namespace ducat::test {

std::string shop_file(const std::string& more, int potion_price) {
  return "[economy]\n" + more +
         "\n[items.potion]\nid = 7\nfamily = 'potions'\nprice = " + std::to_string(potion_price) + R"(
[items.sword]
price = 1000
[items.pelt]
sell_price = 10
[rules.demand]
type = "demand"
items = ["potion"]
per_buy = 1.01
per_sell = 0.99
)";
}

bool eventually(const std::function<bool()>& condition) {
  for (const auto deadline = std::chrono::steady_clock::now() + 60s; !condition();) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

void on_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::jthread> threads(static_cast<std::size_t>(count));
  for (int index = 0; index < count; ++index)
    threads[static_cast<std::size_t>(index)] = std::jthread(work, index);
}

Game::Game(const std::string& file, Storage storage, const std::function<void(Options&)>& adjust)
    : options(write(file), storage == Storage::database ? scratch.path("game.db") : "") {
  options.ticking = Ticking::manual;
  options.clock = [this] { return clock.load(); };
  options.stall_timeout = 60s;
  options.on_alert = [this](const Alert& alert) {
    const std::lock_guard lock(mutex_);
    alerts_.push_back(alert);
  };
  options.on_log = [this](LogLevel, std::string_view line) {
    const std::lock_guard lock(mutex_);
    log_.append(line) += '\n';
  };
  if (adjust) adjust(options);
  reopen();
}

void Game::reopen() {
  economy.reset();
  const Result<Economy> opened = Economy::open(options);
  if (!opened) FAIL(std::string(opened.error().message()));
  economy = *opened;
  potion = opened->item("potion").value();
  sword = opened->item("sword").value();
  pelt = opened->item("pelt").value();
  ann = opened->player("ann").value();
  bob = opened->player("bob").value();
}

void Game::pass(Duration time) {
  clock = clock.load() + time;
  REQUIRE(economy->tick());
}

Money Game::price(Item item, Player player) {
  const Result<Quote> quote = economy->quote(Side::buy, player, item);
  return quote ? quote->total : -1;
}

std::vector<Alert> Game::alerts(AlertKind kind) {
  const std::lock_guard lock(mutex_);
  std::vector<Alert> found = alerts_;
  std::erase_if(found, [kind](const Alert& alert) { return alert.kind != kind; });
  return found;
}

std::string Game::log() {
  const std::lock_guard lock(mutex_);
  return log_;
}

}  // namespace ducat::test
