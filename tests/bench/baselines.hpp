// What a programmer would write instead of ducat.
#pragma once

#include <atomic>
#include <cmath>
#include <shared_mutex>
#include <unordered_map>

#include "bench.hpp"

namespace bench {

/// The least that any live price can cost: a seqlock read of a flat array, and one exp.
class Floor {
 public:
  explicit Floor(std::size_t items);
  double nanoseconds(std::size_t calls) const;

 private:
  struct Entry {
    std::atomic<std::uint64_t> version{0};
    std::atomic<double> base{0};
    std::atomic<double> log{0};
  };

  std::vector<Entry> entries_;
  Picks picks_;
};

/// The standard economy's five factors, behind a shared_mutex.
class HandRolled {
 public:
  explicit HandRolled(std::size_t items);
  double nanoseconds(std::size_t calls) const;
  void trade(std::size_t turn);

 private:
  struct Item {
    double base;
    double net_bought;
    double over_quota;
    std::uint32_t family;
  };

  mutable std::shared_mutex mutex_;
  std::unordered_map<std::uint32_t, Item> items_;
  std::unordered_map<std::uint32_t, double> families_;
  double completions_ = 50;
  double new_share_ = 0.3;
  Picks picks_;
};

/// Rows a second: single-row prepared inserts of 7 integers, no index, 10,000 a transaction, WAL,
/// synchronous=FULL.
double bare_sqlite_rate(const std::filesystem::path& file, std::size_t rows);

}  // namespace bench
