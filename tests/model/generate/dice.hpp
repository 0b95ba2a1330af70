// Seeded choices that are the same with every standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>
#include <vector>

namespace ducat::model::test {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  /// From 0 up to, not including, `end`.
  std::int64_t below(std::int64_t end) {
    return static_cast<std::int64_t>(bits_() % static_cast<std::uint64_t>(end));
  }
  bool percent(int chance) { return below(100) < chance; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(std::ssize(choices))];
  }
  template <class T>
  const T& pick(const std::vector<T>& choices) {
    return choices.begin()[below(std::ssize(choices))];
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace ducat::model::test
