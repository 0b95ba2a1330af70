#include "runtime/threads.hpp"

#include <pthread.h>

#include <csignal>

namespace ducat::runtime {
namespace {

/// A new thread inherits the mask of the one that starts it.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    // The host's crash handler should see a fault on any thread.
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGSYS}) sigdelset(&all, fault);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

std::thread start_thread(const char* name, std::function<void()> work) {
  const SignalsBlocked blocked;
  return std::thread([name, run = std::move(work)] {
    pthread_setname_np(pthread_self(), name);
    run();
  });
}

void Backoff::pause() {
  if (++pauses_ > spins) return std::this_thread::sleep_for(std::chrono::microseconds(30));
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

}  // namespace ducat::runtime
