#include "system/forks.hpp"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <new>
#include <thread>
#include <utility>

namespace ducat::system {
namespace {

constexpr std::chrono::seconds longest_fork_delay{2};
/// Waiters poll, because a child could not use a condition variable that vanished threads wait on.
constexpr std::chrono::microseconds fork_poll_interval{50};

/// It has nothing to destroy, since a host's static economy may close after ducat's statics have gone.
struct ForkState {
  std::atomic<int> waiting_forks{0};
  std::atomic<int> delaying_threads{0};
  bool was_overrun = false;

  std::mutex mutex;  ///< held across the fork
  std::list<OnFork::Entry>* entries = nullptr;
  bool is_overrunning = false;
};

constinit ForkState fork_state;
thread_local int fork_delay_depth = 0;

void begin_delaying() {
  for (;;) {
    ++fork_state.delaying_threads;
    if (fork_state.waiting_forks == 0) return;
    --fork_state.delaying_threads;
    while (fork_state.waiting_forks > 0) std::this_thread::sleep_for(fork_poll_interval);
  }
}

int own_delays() { return fork_delay_depth > 0 ? 1 : 0; }

void before_fork() {
  ++fork_state.waiting_forks;
  const auto deadline = std::chrono::steady_clock::now() + longest_fork_delay;
  bool is_late = false;
  while (!is_late && fork_state.delaying_threads > own_delays()) {
    is_late = std::chrono::steady_clock::now() > deadline;
    std::this_thread::sleep_for(fork_poll_interval);
  }
  fork_state.mutex.lock();
  fork_state.is_overrunning = is_late || fork_delay_depth > 0;
}

void after_fork_in_parent() {
  fork_state.mutex.unlock();
  --fork_state.waiting_forks;
}

void after_fork_in_child() {
  fork_state.waiting_forks = 0;
  fork_state.delaying_threads = own_delays();
  if (fork_state.is_overrunning) fork_state.was_overrun = true;
  if (fork_state.entries != nullptr) {
    for (OnFork::Entry& entry : *fork_state.entries) {
      if (!std::exchange(entry.has_run, true)) entry.give_up();
    }
  }
  fork_state.mutex.unlock();
}

/// Unlike a static's guard, pthread_once survives a fork. The C library drops the handlers at a `dlclose`.
void watch_for_forks() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child); });
}

}  // namespace

OnFork::OnFork(std::function<void()> give_up) {
  watch_for_forks();
  // Allocated outside the lock, which a fork may take after the allocator's own.
  std::list<Entry> fresh(1);
  fresh.front().give_up = std::move(give_up);
  entry_ = fresh.begin();
  alignas(std::list<Entry>) static std::byte room[sizeof(std::list<Entry>)];
  const std::lock_guard lock(fork_state.mutex);
  if (fork_state.entries == nullptr) fork_state.entries = new (room) std::list<Entry>;
  fork_state.entries->splice(fork_state.entries->end(), fresh);
}

OnFork::~OnFork() {
  std::list<Entry> leaving;
  const std::lock_guard lock(fork_state.mutex);
  leaving.splice(leaving.end(), *fork_state.entries, entry_);
}

ForkDelay::ForkDelay() noexcept {
  if (fork_delay_depth++ > 0) return;
  watch_for_forks();
  begin_delaying();
}

ForkDelay::~ForkDelay() {
  if (--fork_delay_depth == 0) --fork_state.delaying_threads;
}

void ForkDelay::give_way() noexcept {
  if (fork_state.waiting_forks.load(std::memory_order_relaxed) == 0 || fork_delay_depth == 0) return;
  --fork_state.delaying_threads;
  begin_delaying();
}

bool ForkDelay::was_overrun() noexcept { return fork_state.was_overrun; }

}  // namespace ducat::system
