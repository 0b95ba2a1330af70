// Outcomes of orders, on their way to the host's callbacks.
#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include <ducat/ducat.hpp>

#include "runtime/guarded.hpp"
#include "runtime/loop.hpp"
#include "runtime/reporter.hpp"

namespace ducat::runtime {

/// Any thread may call anything.
class Completions {
 public:
  Completions(Loop& loop, Reporter& reporter) : loop_(loop), reporter_(reporter) {}

  void post(OnReceipt done, Result<Receipt> outcome) {
    std::unique_lock lock(mutex_);
    waiting_.emplace_back(std::move(done), std::move(outcome));
    const bool is_first = waiting_.size() == 1;
    const bool is_late = ended_;
    lock.unlock();
    if (is_late) return deliver();
    if (is_first) loop_.post([this] { deliver(); });
  }

  /// The loop has stopped, so from now on callers deliver.
  void end() {
    std::unique_lock lock(mutex_);
    ended_ = true;
    lock.unlock();
    deliver();
  }

 private:
  void deliver() {
    std::unique_lock lock(mutex_);
    auto due = std::exchange(waiting_, {});
    lock.unlock();
    for (auto& [done, outcome] : due) {
      try {
        done(std::move(outcome));
      } catch (...) {
        reporter_.log(
            LogLevel::error,
            model::refusal(Code::internal, "an order's callback threw: ", current_failure().message())
                .message());
      }
    }
  }

  Loop& loop_;
  Reporter& reporter_;
  std::mutex mutex_;
  std::vector<std::pair<OnReceipt, Result<Receipt>>> waiting_;
  bool ended_ = false;
};

}  // namespace ducat::runtime
