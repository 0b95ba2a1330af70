#pragma once

#include <pthread.h>

#include <cstdint>

namespace ducat::system {

inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // or GCC finds that a function which only prefetches has no effect, and drops its calls
}

/// For each turn of a spinning loop.
inline void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

/// Never 0, and no two living threads share one.
inline std::uintptr_t this_thread() noexcept {
#if defined(__x86_64__) || defined(__aarch64__)
  return reinterpret_cast<std::uintptr_t>(__builtin_thread_pointer());
#else
  return static_cast<std::uintptr_t>(pthread_self());
#endif
}

[[gnu::always_inline]] inline bool usually(bool condition) { return __builtin_expect(condition, true); }

/// None of the three is negative.
inline std::int64_t product_at_most(std::int64_t left, std::int64_t right, std::int64_t most) {
  std::int64_t product = 0;
  return __builtin_mul_overflow(left, right, &product) || product > most ? most : product;
}

}  // namespace ducat::system
