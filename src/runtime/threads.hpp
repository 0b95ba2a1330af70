// Working on another thread, and waiting for one without a lock.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <system_error>
#include <thread>

#include "system/threads.hpp"

namespace ducat::runtime {

using Steady = std::chrono::steady_clock;

/// Runs `work` on one of ducat's own threads, and waits for it. The threads that it starts take no signals
/// either, and a SIGPIPE that it raises never reaches the host.
template <class Work>
auto run_apart(const char* name, Work work) {
  std::packaged_task<decltype(work())()> task(std::move(work));
  auto outcome = task.get_future();
  try {
    system::start_thread(name, std::ref(task)).join();
  } catch (const std::system_error&) {
    task();  // closing must work with no thread to spare
  }
  return outcome.get();
}

/// Spins while the other thread is probably running, and then sleeps.
class Backoff {
 public:
  void pause();
  bool has_slept() const { return pauses_ > spins; }

 private:
  static constexpr unsigned spins = 200;

  unsigned pauses_ = 0;
};

}  // namespace ducat::runtime
