// Counts each thread's allocations. The array forms of `new` call these.
#include <cstdlib>
#include <new>

#include "bench.hpp"

namespace {

thread_local std::size_t allocation_count = 0;

void* counted(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  ++allocation_count;
  return block;
}

}  // namespace

std::size_t bench::allocations() { return allocation_count; }

// Where these are inlined, GCC takes `free` for a mismatch with `new`.
[[gnu::noinline]] void* operator new(std::size_t size) { return counted(std::malloc(size)); }
// ASan has its own of this form, whose blocks `free` may not take.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocation_count;
  return std::malloc(size);
}
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto step = static_cast<std::size_t>(alignment);
  return counted(std::aligned_alloc(step, (size + step - 1) / step * step));
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/,
                                       std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}
