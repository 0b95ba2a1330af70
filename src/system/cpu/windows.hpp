#pragma once

#include <xmmintrin.h>

#include <cstdint>

namespace ducat::system {

inline void prefetch_line(const void* address) {
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
}

inline void relax() { _mm_pause(); }

std::uintptr_t this_thread() noexcept;

inline bool usually(bool condition) { return condition; }

inline std::int64_t product_at_most(std::int64_t left, std::int64_t right, std::int64_t most) {
  return right > 1 && left > most / right ? most : (left * right > most ? most : left * right);
}

}  // namespace ducat::system
