// Economies, and what happens in them.
#pragma once

#include <random>

#include "store/owner/owner.hpp"

namespace ducat::test {

/// 2026-01-05T00:00:00Z, when both economies start.
constexpr model::Time opening = 1'767'571'200'000;

/// Prices that are easy to work out: each potion bought doubles the next one's, and nothing else moves.
extern const char* const plain_economy;
/// A closed database of the plain economy, with one event of each type. Its events are listed at its source.
struct Story : Place {
  Story();
};

/// Every kind of state that a checkpoint holds. `settings` are more keys for `[economy]`.
std::string busy_economy(const std::string& settings = {});

/// Seeded events of most types for the busy economy. Some are refused, as in a real game.
class Crowd {
 public:
  explicit Crowd(unsigned seed) : random_(seed) {}

  /// Each event comes up to `pause` after the one before.
  void visit(model::Engine& engine, int events, model::Span pause = 10 * model::minute);
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

 private:
  model::Command next();

  std::mt19937 random_;
  int ids_ = 0;
};

}  // namespace ducat::test
