// Starting ducat's own threads, and waiting for another thread without a lock.
#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace ducat::runtime {

using Steady = std::chrono::steady_clock;

/// A named thread that takes none of the host's signals.
std::thread start_thread(const char* name, std::function<void()> work);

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
