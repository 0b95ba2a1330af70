// The economies that are measured, through the public API alone.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <random>

#include <ducat/ducat.hpp>

#include "bench.hpp"

namespace bench {

constexpr ducat::Duration one_day = std::chrono::hours(24);
constexpr std::size_t calls_a_round = 400'000;
constexpr std::size_t calls_a_tick = 5000;

inline ducat::Instant system_time() {
  return std::chrono::floor<ducat::Duration>(ducat::Instant::clock::now());
}

struct Shape {
  std::string name;  ///< of its files
  std::size_t items = 10'000;
  std::size_t markets = 1;
  std::string rules;  ///< added to the standard ones
  bool stored = false;
  ducat::Ticking ticking = ducat::Ticking::own_thread;
  ducat::Instant start{20'000 * one_day + std::chrono::hours(1)};
  ducat::ClusterOptions cluster;
};

struct Wish {
  ducat::Player player;
  ducat::Item item;
  std::int32_t quantity;
  ducat::Side side;
};

/// An open economy whose clock runs in real time and can skip ahead.
class Game {
 public:
  Game(const Setting& setting, const Shape& shape);

  /// Players are named by their numbers, and have four stats. A third of them are new.
  void import_players(std::size_t first, std::size_t end,
                      const std::function<ducat::Instant(std::size_t)>& last_seen);
  /// The same, all just seen, and keeps their handles.
  void populate(std::size_t count);
  /// Completes missions and trades for two days, which leaves every counter away from its start and its
  /// bounds.
  void warm_up();
  /// A random player buys or sells a few of a random item.
  Wish wish();
  ducat::Money trade(const Wish& order, const ducat::Terms& terms = {});
  ducat::Money trade() { return trade(wish()); }
  /// Trades a second, until all are on disk. The ids are those of the numbers from 0.
  double durable_rate(std::size_t count, bool with_ids);
  void skip(ducat::Duration span);

  /// Times `call(i)` with a tick before every so many calls, so that nothing worked out for one instant
  /// serves for long. The ticks are timed too, so work that is moved into them still counts.
  template <class Call>
  double ticking_nanoseconds(std::size_t calls, const Call& call, std::size_t each_tick = calls_a_tick) {
    std::int64_t sum = 0;
    const double taken = seconds([&] {
      for (std::size_t first = 0; first < calls; first += each_tick) {
        skip(std::chrono::milliseconds(50));
        const std::size_t end = std::min(calls, first + each_tick);
        for (std::size_t i = first; i < end; ++i) sum += call(i);
      }
    });
    asm volatile("" : : "r"(sum));
    return taken * 1e9 / static_cast<double>(calls);
  }

  const std::string economy_file;
  const std::string database_file;

 private:
  std::shared_ptr<std::atomic<ducat::Duration::rep>> skipped_;
  std::mt19937_64 random_{7};

 public:
  ducat::Economy economy;
  const std::vector<ducat::Item> items;
  std::vector<ducat::Player> players;
};

/// Populated and warmed up.
Game standard_game(const Setting& setting, Shape shape);

/// The handles at random, so that a timed loop reads one array as the floor does.
template <class Handle>
std::vector<Handle> shuffled(const std::vector<Handle>& handles, std::uint64_t seed) {
  const Picks picks(handles.size(), seed);
  std::vector<Handle> picked;
  for (std::size_t i = 0; i < Picks::count; ++i) picked.push_back(handles[picks[i]]);
  return picked;
}

/// Times buy quotes of random items.
double quote_nanoseconds(Game& game, const std::vector<ducat::Item>& picked, std::size_t calls,
                         std::int64_t quantity = 1);

}  // namespace bench
