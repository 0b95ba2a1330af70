// What lets readers price without a lock while one writer changes the state.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace ducat::model {

/// A value that readers may see while it is written. Acquire and release keep it inside its Version's
/// bracket.
template <class T>
class Shared {
 public:
  constexpr Shared(T value = T{}) noexcept : value_(value) {}
  Shared(const Shared& other) noexcept : value_(other.get()) {}
  Shared& operator=(const Shared& other) noexcept {
    if (this != &other) set(other.get());
    return *this;
  }

  T get() const noexcept { return value_.load(std::memory_order_acquire); }
  void set(T value) noexcept { value_.store(value, std::memory_order_release); }

 private:
  std::atomic<T> value_;
};

/// Odd while a change is under way. A reader that sees one even value before and after has read a whole
/// state.
class alignas(64) Version {
 public:
  std::uint64_t get() const noexcept { return count_.get(); }
  /// What `get` must still give after a read. During a change, it is a number that has passed.
  std::uint64_t settled() const noexcept { return get() & ~std::uint64_t{1}; }

  class Change {
   public:
    explicit Change(Version& version) noexcept : count_(version.count_), before_(count_.get()) {
      count_.set(before_ + 1);
    }
    Change(const Change&) = delete;
    Change& operator=(const Change&) = delete;
    ~Change() { count_.set(before_ + 2); }

   private:
    Shared<std::uint64_t>& count_;
    std::uint64_t before_;
  };

 private:
  Shared<std::uint64_t> count_;
};

/// What a reader does before it tries again.
[[gnu::cold]] void wait_for_writer(unsigned attempt) noexcept;

/// Holds replaced memory until the engine's owner knows that no reader is left in it.
class RetireList {
 public:
  explicit RetireList(bool has_readers) : has_readers_(has_readers) {}

  bool has_readers() const { return has_readers_; }
  void retire(std::shared_ptr<const void> object) {
    if (has_readers_) objects_.push_back(std::move(object));
  }
  std::vector<std::shared_ptr<const void>> take() { return std::exchange(objects_, {}); }

 private:
  bool has_readers_;
  std::vector<std::shared_ptr<const void>> objects_;
};

/// An owned object that the writer replaces whole.
template <class T>
class Published {
 public:
  Published() = default;
  Published(Published&& other) noexcept : pointer_(other.get()) { other.pointer_.set(nullptr); }
  Published& operator=(Published&&) = delete;
  ~Published() { delete get(); }

  T* get() const noexcept { return pointer_.get(); }
  void replace(std::unique_ptr<T> next, RetireList& retired) {
    if (!retired.has_readers()) {
      const std::unique_ptr<T> old(get());
      return pointer_.set(next.release());
    }
    // Retired first: if that runs out of memory, readers must not be left with a freed object.
    std::shared_ptr<std::unique_ptr<T>> keeper;
    if (get() != nullptr) retired.retire(keeper = std::make_shared<std::unique_ptr<T>>());
    T* const old = get();
    pointer_.set(next.release());
    if (keeper) keeper->reset(old);
  }

 private:
  Shared<T*> pointer_;
};

/// A counter as stored: a value, in the terms of the period or era that `stamp` names. A stamp of 0 is
/// untouched.
struct Cell {
  double value = 0;
  std::int64_t stamp = 0;
};

class SharedCell {
 public:
  Cell get() const noexcept { return {value_.get(), stamp_.get()}; }
  void set(Cell cell) noexcept {
    value_.set(cell.value);
    stamp_.set(cell.stamp);
  }

 private:
  Shared<double> value_;
  Shared<std::int64_t> stamp_;
};

}  // namespace ducat::model
