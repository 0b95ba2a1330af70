// The lock that orders events.
#pragma once

#include <atomic>
#include <mutex>

namespace ducat::runtime {

/// One exchange to lock and a plain store to unlock, so a trade never makes a system call to wake a waiter.
/// Whoever has waited for a while claims the next turn, so a thread that trades flat out starves nobody.
class alignas(64) WriterLock {
 public:
  void lock() {
    if (!try_lock()) [[unlikely]]
      wait();
  }
  void unlock() noexcept { held_.store(false, std::memory_order_release); }

 private:
  bool try_lock() noexcept {
    return !claimed_.load(std::memory_order_relaxed) && !held_.exchange(true, std::memory_order_acquire);
  }
  void wait();

  std::atomic<bool> held_{false};
  std::atomic<bool> claimed_{false};
  std::mutex claimants_;
};

}  // namespace ducat::runtime
