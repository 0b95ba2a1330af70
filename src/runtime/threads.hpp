// Starting ducat's own threads, and waiting for another thread without a lock.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <system_error>
#include <thread>

namespace ducat::runtime {

using Steady = std::chrono::steady_clock;

/// A named thread that takes none of the host's signals.
std::thread start_thread(const char* name, std::function<void()> work);

/// Runs `work` on such a thread, and waits for it. The threads that it starts take no signals either, and a
/// SIGPIPE that it raises never reaches the host.
template <class Work>
auto run_apart(const char* name, Work work) {
  std::packaged_task<decltype(work())()> task(std::move(work));
  auto outcome = task.get_future();
  try {
    start_thread(name, std::ref(task)).join();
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
