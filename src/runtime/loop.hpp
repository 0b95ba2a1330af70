// An economy's own Asio loop, on a thread of its own.
#pragma once

#include <functional>
#include <memory>

#include <ducat/types.hpp>

namespace ducat::runtime {

/// Tasks must not throw.
class Loop {
 public:
  Loop();
  ~Loop();

  /// Only before `start`.
  void every(Duration interval, std::function<void()> task);
  void start();
  bool is_running() const noexcept;
  /// Any thread may call these two.
  void post(std::function<void()> task);
  bool is_this_thread() const noexcept;
  /// Waits for the task that is running, and runs no more.
  void stop();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ducat::runtime
