// An open economy with a clock that the test sets, and a record of what it told its host.
#pragma once

#include <doctest/doctest.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <ducat/ducat.hpp>

#include "support/scratch.hpp"

namespace ducat {

inline doctest::String toString(Code code) { return to_string(code); }

}  // namespace ducat

namespace ducat::test {

using namespace std::chrono_literals;

/// 2026-01-05, a Monday.
constexpr Instant monday{Duration(1'767'571'200'000)};

/// A potion (id 7) at 100, +1% a buy and -1% a sell; a sword at 1,000, which never moves; a pelt, only sold,
/// at 10. `more` continues the [economy] table.
std::string shop_file(const std::string& more = {}, int potion_price = 100);

/// Waits for a condition, for longer than a loaded machine needs.
bool eventually(const std::function<bool()>& condition);

/// Runs `work(index)` on that many threads at once.
void on_threads(int count, const std::function<void(int)>& work);

inline bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

enum class Storage : std::uint8_t { memory, database };

class Game {
 public:
  explicit Game(const std::string& file = shop_file(), Storage storage = Storage::memory,
                const std::function<void(Options&)>& adjust = {});

  Economy* operator->() { return &*economy; }
  /// Closes it, if it is open, and opens it again with `options`.
  void reopen();
  void pass(Duration time);
  /// A unit's buy price. -1 if it is refused.
  Money price(Item item, Player player = {});
  std::string write(const std::string& file) const { return scratch.write("economy.toml", file); }
  std::vector<Alert> alerts(AlertKind kind);
  std::string log();

  Scratch scratch;
  Options options;
  std::atomic<Instant> clock{monday};
  Item potion, sword, pelt;
  Player ann, bob;

 private:
  std::mutex mutex_;
  std::vector<Alert> alerts_;
  std::string log_;

 public:
  std::optional<Economy> economy;  ///< last, since closing may call back
};

}  // namespace ducat::test
