// SipHash-2-4 with 128 bits of output, for where a hash must not give its input away.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace ducat::model {

using Bits128 = std::array<std::uint64_t, 2>;

inline Bits128 sip_hash(Bits128 key, std::string_view bytes) {
  std::uint64_t v0 = key[0] ^ 0x736f6d6570736575;
  std::uint64_t v1 = key[1] ^ 0x646f72616e646f6d ^ 0xee;
  std::uint64_t v2 = key[0] ^ 0x6c7967656e657261;
  std::uint64_t v3 = key[1] ^ 0x7465646279746573;
  const auto rounds = [&](int count) {
    for (; count > 0; --count) {
      v1 = std::rotl(v1, 13) ^ (v0 += v1);
      v3 = std::rotl(v3, 16) ^ (v2 += v3);
      v0 = std::rotl(v0, 32);
      v3 = std::rotl(v3, 21) ^ (v0 += v3);
      v1 = std::rotl(v1, 17) ^ (v2 += v1);
      v2 = std::rotl(v2, 32);
    }
    return v0 ^ v1 ^ v2 ^ v3;
  };
  const auto absorb = [&](std::uint64_t word) {
    v3 ^= word;
    rounds(2);
    v0 ^= word;
  };
  std::uint64_t last = std::uint64_t{bytes.size()} << 56;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    absorb(word);
  }
  for (std::size_t i = 0; i < bytes.size(); ++i)
    last |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << 8 * i;
  absorb(last);
  v2 ^= 0xee;
  const std::uint64_t low = rounds(4);
  v1 ^= 0xdd;
  return {low, rounds(4)};
}

}  // namespace ducat::model
