// Checksums that catch damage and careless edits. They are stored, so they can never change.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace ducat::store {

class Checksum {
 public:
  /// Of 32 bits, so that the checksums of many rows can be added up, and taken out again.
  template <class... Values>
  static std::int64_t of(const Values&... values) {
    Checksum sum;
    (sum.add(values), ...);
    sum.add(0);
    return static_cast<std::int64_t>(sum.state_ >> 32);
  }

 private:
  static_assert(std::endian::native == std::endian::little, "words are read in the machine's order");

  template <std::integral Integer>
  void add(Integer value) {
    state_ = (state_ ^ static_cast<std::uint64_t>(value)) * 0x9E3779B97F4A7C15;
    state_ ^= state_ >> 29;
  }
  /// SQLite does not keep the sign of zero.
  void add(double value) { add(value == 0 ? 0 : std::bit_cast<std::uint64_t>(value)); }
  void add(std::string_view bytes) {
    add(bytes.size());
    const char* next = bytes.data();
    std::size_t left = bytes.size();
    for (std::uint64_t word = 0; left >= sizeof word; left -= sizeof word, next += sizeof word) {
      std::memcpy(&word, next, sizeof word);
      add(word);
    }
    for (; left > 0; --left) add(static_cast<unsigned char>(*next++));
  }

  std::uint64_t state_ = 1;
};

}  // namespace ducat::store
