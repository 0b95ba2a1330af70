// What the benchmark's parts share. Each part runs in a process of its own, so that memory is its own too.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace bench {

struct Figure {
  std::string key;
  double value = 0;
};
using Figures = std::vector<Figure>;

struct Setting {
  std::filesystem::path folder;
  std::size_t percent = 100;  ///< of the full size
  bool quick = false;         ///< one round, only to show that it runs

  std::size_t scaled(std::size_t full) const { return full * percent / 100; }
};

using Part = Figures(const Setting&);
Part quotes, personal_quotes, family_quotes, contention, trades, flows, id_trades, personal_trades,
    limit_trades, id_memory, durability, id_durability, live_ids, large_economy, many_markets, sparse_markets,
    vendors, soak, cluster_trades, cluster_hashing;

/// Runs the work in a child, which is then killed with all that the work left open.
Figures in_child(const std::function<Figures()>& work);
double figure(const Figures& figures, const std::string& key);

using Clock = std::chrono::steady_clock;

template <class Work>
double seconds(const Work& work) {
  const Clock::time_point start = Clock::now();
  work();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Times `calls` calls of `call(i)`, whose results are summed so that none is optimised away.
template <class Call>
double nanoseconds_each(std::size_t calls, const Call& call) {
  std::int64_t sum = 0;
  const double taken = seconds([&] {
    for (std::size_t i = 0; i < calls; ++i) sum += call(i);
  });
  asm volatile("" : : "r"(sum));
  return taken * 1e9 / static_cast<double>(calls);
}

double median(std::vector<double> values);

struct Contender {
  std::string key;
  std::function<double()> round;
};
/// The median of each one's rounds. They take turns, so that a slow spell of the machine slows them all.
Figures race(const Setting& setting, const std::vector<Contender>& contenders);

/// Resident bytes now, after free memory has been given back. It also starts the peak afresh.
double resident_bytes();
double peak_resident_bytes();
/// How often this thread has called `operator new`.
std::size_t allocations();

/// Random numbers below a limit, drawn beforehand so that drawing them is not timed.
class Picks {
 public:
  static constexpr std::size_t count = 1 << 16;

  Picks(std::size_t limit, std::uint64_t seed);
  std::uint32_t operator[](std::size_t i) const { return picks_[i % count]; }

 private:
  std::vector<std::uint32_t> picks_;
};

}  // namespace bench
