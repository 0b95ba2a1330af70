#include "runtime/writer_lock.hpp"

#include "runtime/threads.hpp"

namespace ducat::runtime {

void WriterLock::wait() {
  for (Backoff backoff; !backoff.has_slept();) {
    backoff.pause();
    if (!held_.load(std::memory_order_relaxed) && try_lock()) return;
  }
  const std::lock_guard turn(claimants_);
  claimed_.store(true, std::memory_order_relaxed);
  for (Backoff backoff;
       held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire);) {
    backoff.pause();
  }
  claimed_.store(false, std::memory_order_relaxed);
}

}  // namespace ducat::runtime
