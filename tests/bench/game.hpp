// The economies that are measured, through the public API alone.
#pragma once

#include <atomic>
#include <memory>
#include <random>

#include <ducat/ducat.hpp>

#include "bench.hpp"

namespace bench {

constexpr ducat::Duration one_day = std::chrono::hours(24);

struct Shape {
  std::string name;  ///< of its files
  std::size_t items = 10'000;
  std::size_t markets = 1;
  bool personal = false;  ///< adds a wealth rule and a per-player demand rule
  bool stored = false;
  ducat::Ticking ticking = ducat::Ticking::own_thread;
};

struct Wish {
  ducat::Player player;
  ducat::Item item;
  std::int32_t quantity;
  ducat::Side side;
};

/// An open economy whose clock starts an hour into a day, runs in real time and can skip ahead.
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
  ducat::Money trade(const Wish& order);
  ducat::Money trade() { return trade(wish()); }
  void skip(ducat::Duration span);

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

/// The handles at random, so that a timed loop reads one array as the floor does.
template <class Handle>
std::vector<Handle> shuffled(const std::vector<Handle>& handles, std::uint64_t seed) {
  const Picks picks(handles.size(), seed);
  std::vector<Handle> picked;
  for (std::size_t i = 0; i < Picks::count; ++i) picked.push_back(handles[picks[i]]);
  return picked;
}

/// Times buy quotes of random items.
double quote_nanoseconds(const Game& game, const std::vector<ducat::Item>& picked, std::size_t calls,
                         std::int64_t quantity = 1);

}  // namespace bench
