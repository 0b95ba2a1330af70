// What a `fork` by the host does to ducat. The child gets a copy of every lock and descriptor, but none of
// the other threads, so it has to give up all that is the parent's. Windows has no fork.
#pragma once

#include <functional>
#include <list>

namespace ducat::system {

/// Runs `give_up` once in any child that is forked while this exists, before `fork` returns there. It must
/// not wait for anything, or make or destroy an OnFork.
class OnFork {
 public:
  struct Entry {
    std::function<void()> give_up;
    bool has_run = false;
  };

  explicit OnFork(std::function<void()> give_up);
  OnFork(const OnFork&) = delete;
  OnFork& operator=(const OnFork&) = delete;
  ~OnFork();

  /// Whether this process is such a child.
  bool has_run() const noexcept { return entry_->has_run; }

 private:
  std::list<Entry>::iterator entry_;
};

/// Around work that a child must not inherit half done, such as a call that holds a library's global lock. A
/// fork waits for it, but not for long, since a disk may hang. They nest.
class ForkDelay {
 public:
  ForkDelay() noexcept;
  ForkDelay(const ForkDelay&) = delete;
  ForkDelay& operator=(const ForkDelay&) = delete;
  ~ForkDelay();

  /// Lets a waiting fork go ahead, at a point of long work where that is safe.
  static void give_way() noexcept;
  /// Whether this process comes of a fork that could not wait any longer.
  static bool was_overrun() noexcept;
};

}  // namespace ducat::system
