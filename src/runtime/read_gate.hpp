// Knowing when every reader of some replaced memory has left, at almost no cost to readers.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "system/cpu/cpu.hpp"

namespace ducat::runtime {

/// Each thread counts its entries and exits in a slot of its own, with plain stores. The rare thread that
/// waits for readers pays for the ordering instead, by having the kernel run a barrier on every CPU.
///
/// Slots are found by the thread's address, not through `thread_local`, so nothing is allocated on a first
/// call and nothing runs when a thread ends or a module is unloaded. A new thread at the same address
/// inherits the slot. A thread that finds none free, or any where the kernel has no such barrier, borrows one
/// for each visit.
class ReadGate {
  /// Odd while a reader is inside.
  struct alignas(64) Slot {
    std::atomic<std::uint64_t> count{0};
  };

 public:
  enum class Barrier : std::uint8_t { kernel, none };
  explicit ReadGate(Barrier barrier = Barrier::kernel);

  /// A reader's stay. One thread must not nest them.
  class Visit {
   public:
    explicit Visit(ReadGate& gate) noexcept {
      const std::uintptr_t thread = system::this_thread();
      const std::size_t home = home_of(thread);
      if (gate.owners_[home].load(std::memory_order_relaxed) == thread) [[likely]] {
        slot_ = &enter(gate.owned_[home]);
      } else {
        slot_ = &gate.enter_elsewhere(thread);
      }
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { step(*slot_); }

   private:
    Slot* slot_;
  };

  /// Returns once all who were inside have left. False if the kernel refused its barrier, so that is not
  /// known.
  [[nodiscard]] bool wait_for_readers();
  /// For a forked child, where those who had borrowed a slot will never give it back.
  void forget_readers() noexcept;

 private:
  static constexpr unsigned owned_bits = 10;
  static constexpr std::size_t owned_count = std::size_t{1} << owned_bits;

  static std::size_t home_of(std::uint64_t thread) noexcept {
    return (thread * 0x9E3779B97F4A7C15) >> (64 - owned_bits);
  }
  static void step(Slot& slot) noexcept {
    slot.count.store(slot.count.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }
  static Slot& enter(Slot& slot) noexcept {
    step(slot);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return slot;
  }
  Slot& enter_elsewhere(std::uintptr_t thread) noexcept;

  bool has_barrier_;
  /// Apart from the counts, so that looking past another thread's slot costs no cache miss.
  std::array<std::atomic<std::uintptr_t>, owned_count> owners_{};
  std::array<Slot, owned_count> owned_;
  std::array<Slot, 64> borrowed_;
};

}  // namespace ducat::runtime
