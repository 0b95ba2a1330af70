// A hash that never changes between releases or machines: random paths and stored orders depend on it.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <string_view>

namespace ducat::model {

/// SplitMix64's finaliser.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

class Hash {
 public:
  template <class... Parts>
  static std::uint64_t of(const Parts&... parts) {
    return Hash().add(parts...).value();
  }

  template <class... Parts>
  Hash& add(const Parts&... parts) {
    (take(parts), ...);
    return *this;
  }
  std::uint64_t value() const { return state_; }

 private:
  template <std::integral Whole>
  void take(Whole whole) {
    state_ = scramble(state_ + 0x9e3779b97f4a7c15 + static_cast<std::uint64_t>(whole));
  }
  // Adding 0 turns -0 into 0, which SQLite does too.
  void take(double real) { take(std::bit_cast<std::uint64_t>(real + 0.0)); }
  void take(std::string_view bytes) {
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      word = word << 8 | static_cast<unsigned char>(bytes[i]);
      if (i % 8 == 7) take(word);
    }
    take(word);
    take(bytes.size());
  }

  std::uint64_t state_ = 0;
};

}  // namespace ducat::model
