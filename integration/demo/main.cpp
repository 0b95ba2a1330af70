// A small game server: zones on threads of their own share one economy for twelve game weeks.
#include <barrier>
#include <filesystem>
#include <iostream>
#include <thread>

#include "report.hpp"
#include "zone.hpp"

namespace {

constexpr int zone_count = 4;
constexpr int players_in_a_zone = 75;

/// Removes the database of an earlier run, but no other file.
ducat::Result<void> clear_earlier_run(const std::string& database) {
  if (!std::filesystem::exists(database)) return {};
  ducat::Options options({}, database);
  options.clock = [] { return ducat::Instant(); };  // a time long past leaves its clock alone
  options.log_level = ducat::LogLevel::error;
  auto earlier = ducat::Economy::open(options);
  if (!earlier) return earlier.error();
  if (!earlier->item("riding_horse") || !earlier->item("wolf_pelt")) {
    return ducat::Error(ducat::Code::bad_database, database + " is not the demo's, so it is not replaced");
  }
  if (auto closed = earlier->close(); !closed) return closed;
  for (const char* suffix : {"", "-wal", "-shm"}) std::filesystem::remove(database + suffix);
  return {};
}

/// Returns the number of trades.
int play(demo::Shop& shop) {
  std::vector<demo::Zone> zones;
  zones.reserve(zone_count);
  for (int zone = 0; zone < zone_count; ++zone)
    zones.emplace_back(shop, 1 + zone * players_in_a_zone, players_in_a_zone);

  // Game time runs fast here, so the game ticks the economy. In real time, ducat's own thread would.
  int hours = 0;
  std::barrier end_of_hour(zone_count, [&]() noexcept {
    shop.economy.tick(shop.economy.now() + std::chrono::hours(1)).value();
    if (++hours % 24 == 0) demo::print_day(shop, hours / 24);
  });
  demo::print_heading();
  std::vector<std::thread> threads;
  threads.reserve(zone_count);
  for (demo::Zone& zone : zones) {
    threads.emplace_back([&] {
      for (int hour = 0; hour < 24 * demo::days; ++hour) {
        zone.play_hour(1 + hour / 24, hour % 24);
        end_of_hour.arrive_and_wait();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();

  int trades = 0;
  for (const demo::Zone& zone : zones) trades += zone.trades();
  return trades;
}

ducat::Result<void> run(const std::filesystem::path& program, const std::string& database) {
  if (auto cleared = clear_earlier_run(database); !cleared) return cleared;
  ducat::Options options(DUCAT_SOURCE_DIR "/integration/demo/economy.toml", database);
  options.ticking = ducat::Ticking::manual;
  options.clock = [] {
    return std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()) -
           std::chrono::days(demo::days);
  };
  const auto economy = ducat::Economy::open(options);
  if (!economy) return economy.error();

  demo::Shop shop(*economy);
  std::cout << zone_count * players_in_a_zone << " simulated players on " << zone_count << " threads, for "
            << demo::days << " game days. Prices and the mean wallet at the end of a day:\n\n";
  const int trades = play(shop);
  if (auto closed = shop.economy.close(); !closed) return closed;
  std::cout << '\n'
            << trades << " trades among " << shop.economy.durable_event() << " events are in " << database
            << ". Try:\n";
  demo::print_commands(program.parent_path() / "ducat", database);
  return {};
}

}  // namespace

int main(int count, char** arguments) try {
  if (count > 2 || (count == 2 && arguments[1][0] == '-')) {
    std::cerr << "usage: ducat_demo [DATABASE]   (default: demo.db; an earlier run's is replaced)\n";
    return 2;
  }
  const ducat::Result<void> ran = run(arguments[0], count == 2 ? arguments[1] : "demo.db");
  if (!ran) std::cerr << "ducat_demo: " << ran.error().message() << '\n';
  return ran ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << "ducat_demo: " << failure.what() << '\n';
  return 1;
}
