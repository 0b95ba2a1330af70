// Order ids as a host makes them: a server's name and a random number.
#pragma once

#include <cstdint>
#include <string>

namespace bench {

/// 20 bytes, in no order, and different for each number. It allocates only the first time that it gets `id`.
inline void write_order_id(std::uint64_t number, std::string& id) {
  constexpr std::size_t length = 20;
  if (id.size() != length) id = "eu1-0000000000000000";
  std::uint64_t bits = (number + 1) * 0x9E3779B97F4A7C15;
  bits ^= bits >> 32;
  char* const text = id.data();
  for (std::size_t i = 4; i < length; ++i, bits >>= 4) text[i] = "0123456789abcdef"[bits & 15];
}

inline std::string order_id(std::uint64_t number) {
  std::string id;
  write_order_id(number, id);
  return id;
}

}  // namespace bench
