// Asking for memory ahead of its use.
#pragma once

namespace ducat::model {

inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // or GCC finds that a function which only prefetches has no effect, and drops its calls
}

}  // namespace ducat::model
