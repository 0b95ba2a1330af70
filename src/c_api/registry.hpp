// The table behind ducat_economy handles. A pointer cannot be checked once it is freed; a slot and a
// generation can.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include <ducat/ducat.hpp>

#include "system/forks.hpp"

namespace ducat::c_api {

/// Slots are reused and never freed, so that any handle can be looked up without a lock.
struct Slot {
  /// Threads count their calls on separate cache lines, so that quotes scale with them.
  struct alignas(64) Stripe {
    std::atomic<std::int64_t> calls{0};
  };

  std::array<Stripe, 32> stripes;
  std::atomic<std::uint64_t> open_handle{0};
  std::atomic<std::uint64_t> latest_handle{0};
  std::atomic<bool> taken{false};
  std::optional<Economy> economy;
  std::optional<system::OnFork> on_fork;
  std::uint64_t inherited_handle = 0;  ///< what was open at a fork. The child never gets that slot back.
};

/// Keeps an economy from being freed during a call.
class Visit {
 public:
  explicit Visit(std::uint64_t handle) noexcept;
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() {
    if (calls_ != nullptr) calls_->fetch_sub(1, std::memory_order_release);
  }

  /// Null unless the handle is open.
  Economy* economy() const noexcept { return economy_; }

 private:
  std::atomic<std::int64_t>* calls_ = nullptr;
  Economy* economy_ = nullptr;
};

Result<std::uint64_t> open_economy(Options options);
Result<void> close_economy(std::uint64_t handle);
Error why_not_open(std::uint64_t handle);

}  // namespace ducat::c_api
