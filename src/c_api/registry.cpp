#include "c_api/registry.hpp"

#include <memory>
#include <thread>

#include "model/base/text.hpp"
#include "runtime/guarded.hpp"

namespace ducat::c_api {
namespace {

/// A handle is this mark, plus a generation times slot_count, plus its slot's index.
constexpr std::uint64_t economy_mark = 0xD0CAULL << 48;
constexpr std::uint64_t slot_count = 4096;

std::array<std::atomic<Slot*>, slot_count> slots{};
std::atomic<unsigned> threads_seen{0};

Slot* slot_of(std::uint64_t handle) {
  return handle > economy_mark ? slots[handle % slot_count].load(std::memory_order_acquire) : nullptr;
}

Slot* claim_slot() {
  for (std::uint64_t index = 0; index < slot_count; ++index) {
    Slot* slot = slots[index].load();
    if (slot == nullptr) {
      auto fresh = std::make_unique<Slot>();
      fresh->latest_handle = economy_mark + index;
      if (slots[index].compare_exchange_strong(slot, fresh.get())) slot = fresh.release();
    }
    if (!slot->taken.exchange(true)) return slot;
  }
  return nullptr;
}

void close_in_child(Slot& slot) {
  slot.inherited_handle = slot.open_handle.exchange(0);
  if (slot.taken) return;
  for (Slot::Stripe& stripe : slot.stripes) stripe.calls = 0;  // of threads that came with a stale handle
}

struct VacateSlot {
  void operator()(Slot* slot) const {
    for (const Slot::Stripe& stripe : slot->stripes) {
      while (stripe.calls.load() != 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    slot->economy.reset();
    slot->taken = false;
  }
};
using Tenancy = std::unique_ptr<Slot, VacateSlot>;

}  // namespace

Visit::Visit(std::uint64_t handle) noexcept {
  Slot* slot = slot_of(handle);
  // Callers that keep trying a closed handle must not hold up the wait for those in flight.
  if (slot == nullptr || slot->open_handle.load(std::memory_order_relaxed) != handle) return;
  thread_local unsigned thread_number = 0;
  if (thread_number == 0) thread_number = ++threads_seen;
  calls_ = &slot->stripes[thread_number % slot->stripes.size()].calls;
  // Sequentially consistent: either this sees the close, or the close sees this.
  calls_->fetch_add(1);
  if (slot->open_handle.load() == handle) economy_ = &*slot->economy;
}

Result<std::uint64_t> open_economy(Options options) {
  Tenancy slot(claim_slot());
  if (!slot) return model::refusal(Code::unavailable, slot_count, " economies are open already; close one");
  slot->on_fork.emplace([held = slot.get()] { close_in_child(*held); });
  auto economy = Economy::open(std::move(options));
  if (!economy) return economy.error();
  slot->economy = *economy;
  const std::uint64_t handle = slot->latest_handle += slot_count;
  slot.release()->open_handle = handle;
  return handle;
}

Result<void> close_economy(std::uint64_t handle) {
  Slot* slot = slot_of(handle);
  std::uint64_t expected = handle;
  if (slot == nullptr || !slot->open_handle.compare_exchange_strong(expected, 0)) return why_not_open(handle);
  const Tenancy leaving(slot);
  return slot->economy->close();
}

Error why_not_open(std::uint64_t handle) {
  const Slot* slot = slot_of(handle);
  if (slot != nullptr && handle >= economy_mark + slot_count && handle <= slot->latest_handle) {
    return handle == slot->inherited_handle ? runtime::inherited_error() : runtime::closed_error();
  }
  return {Code::bad_handle, "the economy handle did not come from ducat_open"};
}

}  // namespace ducat::c_api
