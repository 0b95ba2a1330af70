// A handle is the engine's id under a mark of its economy and its kind.
#pragma once

#include <atomic>
#include <chrono>

#include "model/base/basics.hpp"
#include "model/base/text.hpp"

namespace ducat::runtime {

class Handles {
 public:
  /// Each has a tag that no other in this process has, and that another process is unlikely to have.
  Handles() {
    static std::atomic<std::uint32_t> opened{
        static_cast<std::uint32_t>(std::chrono::steady_clock::now().time_since_epoch().count())};
    tag_ = opened.fetch_add(1) << kind_bits;
  }

  template <class Tag>
  void make(Handle<Tag>& handle, model::Id id) const {
    handle.bits = std::uint64_t{mark(handle)} << 32 | id;
  }
  template <class Made>
  Made make(model::Id id) const {
    Made handle;
    make(handle, id);
    return handle;
  }

  template <class Tag>
  bool owns(Handle<Tag> handle) const {
    return handle.bits >> 32 == mark(handle);
  }
  template <class Tag>
  bool owns_or_empty(Handle<Tag> handle) const {
    return owns(handle) || !handle;
  }

  std::uint32_t tag() const { return tag_ >> kind_bits; }

 private:
  static constexpr unsigned kind_bits = 4;

  std::uint32_t mark(Item) const { return tag_ | 1; }
  std::uint32_t mark(Player) const { return tag_ | 2; }
  std::uint32_t mark(Market) const { return tag_ | 3; }
  std::uint32_t mark(Stat) const { return tag_ | 4; }
  std::uint32_t mark(Mission) const { return tag_ | 5; }
  std::uint32_t mark(Group) const { return tag_ | 6; }
  std::uint32_t mark(Vendor) const { return tag_ | 7; }
  std::uint32_t mark(Listing) const { return tag_ | 8; }
  std::uint32_t mark(Source) const { return tag_ | 9; }

  std::uint32_t tag_;
};

template <class Tag>
model::Id id_of(Handle<Tag> handle) {
  return static_cast<model::Id>(handle.bits);
}

template <class Tag>
[[gnu::cold]] Error bad_handle(const char* kind, Handle<Tag> handle) {
  return model::refusal(Code::bad_handle, "the ", kind, " handle is ",
                        handle ? "not from this economy" : "empty");
}

}  // namespace ducat::runtime
