#include "runtime/read_gate.hpp"

#include "runtime/threads.hpp"

namespace ducat::runtime {
namespace {

constexpr std::size_t slots_tried = 16;

void wait_for_exit(const std::atomic<std::uint64_t>& count, std::uint64_t seen) {
  for (Backoff backoff; seen % 2 == 1 && count.load(std::memory_order_acquire) == seen;) backoff.pause();
}

}  // namespace

ReadGate::ReadGate(Barrier barrier) : has_barrier_(barrier == Barrier::kernel && system::prepare_barrier()) {}

ReadGate::Slot& ReadGate::enter_elsewhere(std::uintptr_t thread) noexcept {
  const std::size_t home = home_of(thread);
  for (std::size_t tried = 0; has_barrier_ && tried < slots_tried; ++tried) {
    const std::size_t index = (home + tried) % owned_count;
    std::uintptr_t owner = owners_[index].load(std::memory_order_relaxed);
    if (owner == thread || (owner == 0 && owners_[index].compare_exchange_strong(owner, thread))) {
      return enter(owned_[index]);
    }
  }
  for (std::size_t index = home;; ++index) {
    Slot& slot = borrowed_[index % borrowed_.size()];
    std::uint64_t count = slot.count.load(std::memory_order_relaxed);
    if (count % 2 == 0 && slot.count.compare_exchange_strong(count, count + 1)) return slot;
  }
}

void ReadGate::forget_readers() noexcept {
  for (Slot& slot : borrowed_) slot.count = 0;
}

bool ReadGate::wait_for_readers() {
  if (has_barrier_ && !system::barrier_on_every_cpu()) return false;
  for (Slot& slot : owned_) wait_for_exit(slot.count, slot.count.load(std::memory_order_acquire));
  // Adding nothing is the fence: whoever borrows the slot next sees all that was written before it.
  for (Slot& slot : borrowed_) wait_for_exit(slot.count, slot.count.fetch_add(0));
  return true;
}

}  // namespace ducat::runtime
