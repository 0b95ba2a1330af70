// A value for some items or families, found without a lock.
#pragma once

#include <span>

#include "model/base/basics.hpp"
#include "model/base/prefetch.hpp"
#include "model/base/seqlock.hpp"

namespace ducat::model {

/// A hash table in one allocation. An id's first place is its own number, so a table that has most ids is an
/// array, and a table that has few is small. Slots are only ever filled.
template <class Value>
class alignas(8) IdTable {
 public:
  struct Slot {
    Shared<Id> key;          ///< the id plus 1, or 0
    std::uint8_t dirty = 0;  ///< see CheckpointCycle
    Value value;
  };

  /// With the contents of `smaller`, if there is one, and room for more.
  static std::shared_ptr<IdTable> make(const IdTable* smaller) {
    const std::size_t capacity = smaller != nullptr ? 2 * smaller->slots().size() : 1;
    std::shared_ptr<IdTable> table(new (capacity, nullptr) IdTable(capacity));
    std::uninitialized_value_construct_n(table->slots().data(), capacity);
    if (smaller == nullptr) return table;
    for (const Slot& slot : smaller->slots()) {
      if (slot.key.get() != 0) table->place(slot.key.get() - 1) = slot;
    }
    table->size_ = smaller->size_;
    return table;
  }
  static void* operator new(std::size_t header, std::size_t capacity, std::nullptr_t) {
    return ::operator new(header + capacity * sizeof(Slot));
  }
  static void operator delete(void* memory) { ::operator delete(memory); }

  std::span<Slot> slots() const {
    return {reinterpret_cast<Slot*>(const_cast<IdTable*>(this) + 1), std::size_t{mask_} + 1};
  }
  std::size_t size() const { return size_; }
  bool is_full() const { return 4 * (size() + 1) > 3 * slots().size(); }
  void prefetch(Id id) const { prefetch_all(&slots()[id & mask_]); }

  Slot* find(Id id) const {
    Slot& first = slots()[id & mask_];
    const Id key = first.key.get();
    if (key == id + 1) [[likely]]
      return &first;
    if (key == 0) return nullptr;
    Slot& other = place(id);
    return other.key.get() == id + 1 ? &other : nullptr;
  }
  /// The id must be new, and the table not full.
  Slot& insert(Id id) {
    Slot& slot = place(id);
    slot.key.set(id + 1);
    ++size_;
    return slot;
  }

 private:
  explicit IdTable(std::size_t capacity) : mask_(static_cast<Id>(capacity - 1)) {}

  /// Its slot, or a free one. Ids come in long runs, so each steps over them at a stride of its own.
  Slot& place(Id id) const {
    const auto stride = static_cast<Id>(id * std::uint64_t{0x9e3779b97f4a7c15} >> 32) | 1;
    for (Id at = id;; at += stride) {
      Slot& slot = slots()[at & mask_];
      if (const Id key = slot.key.get(); key == 0 || key == id + 1) return slot;
    }
  }

  Id mask_;
  Id size_ = 0;
};

}  // namespace ducat::model
