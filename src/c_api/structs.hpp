// A caller's pointers, and its structs, which may be those of an older or a newer release.
#pragma once

#include <ducat/ducat.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>

#include <ducat/types.hpp>

#include "model/base/text.hpp"

namespace ducat::c_api {

template <class... Parts>
[[noreturn]] void wrong_argument(const Parts&... parts) {
  throw model::refusal(Code::bad_argument, parts...);
}

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) wrong_argument(name, " is NULL");
  return pointer;
}

template <class T>
std::span<T> required_array(T* first, std::size_t count, const char* name) {
  // More than this is a negative number that was cast.
  if (count > INT32_MAX) wrong_argument(name, " cannot have ", count, " entries");
  return {count == 0 ? first : required(first, name), count};
}

/// The least `size` that is accepted. When a struct grows, specialise this with the size that it had first.
template <class Struct>
constexpr std::size_t first_size = sizeof(Struct);
template <>
inline constexpr std::size_t first_size<ducat_options> = offsetof(ducat_options, source);
template <>
inline constexpr std::size_t first_size<ducat_terms> = offsetof(ducat_terms, vendor);
template <>
inline constexpr std::size_t first_size<ducat_line> = offsetof(ducat_line, listing);
template <>
inline constexpr std::size_t first_size<ducat_explanation> = offsetof(ducat_explanation, guard_units);
template <>
inline constexpr std::size_t first_size<ducat_receipt> = offsetof(ducat_receipt, bill);
template <>
inline constexpr std::size_t first_size<ducat_offer_line> = offsetof(ducat_offer_line, listing);
template <>
inline constexpr std::size_t first_size<ducat_price_change> = offsetof(ducat_price_change, vendor);
template <>
inline constexpr std::size_t first_size<ducat_status> = offsetof(ducat_status, clock_behind_ms);

template <class Struct>
void check_size(std::size_t size, const char* name) {
  constexpr std::size_t most = 1024;
  if (size < first_size<Struct> || size > most)
    wrong_argument("the size field of ", name, " is ", size, "; set it to the struct's sizeof");
}

/// One struct of the caller's, or an array of them. Its size is checked at once, before the call has any
/// effect.
template <class Given>
class Structs {
  using Struct = std::remove_const_t<Given>;
  using Byte = std::conditional_t<std::is_const_v<Given>, const char, char>;

 public:
  Structs(Given* first, const char* name, std::size_t count = 1)
      : bytes_(reinterpret_cast<Byte*>(required_array(first, count, name).data())), name_(name) {
    if (count == 0) return;
    stride_ = first->size;
    check_size<Struct>(stride_, name);
  }

  /// Fields that the caller lacks are zero. Those that this release lacks must be zero, or they would be
  /// ignored.
  Struct read(std::size_t index = 0) const {
    Byte* start = bytes_ + index * stride_;
    if (std::any_of(start + shared_size(), start + stride_, [](char byte) { return byte != 0; })) {
      wrong_argument(name_, " sets a field that ducat ", ducat_version(), " does not have");
    }
    Struct value{};
    std::memcpy(&value, start, shared_size());
    return value;
  }

  /// Fields that this release lacks become zero.
  void write(Struct value, std::size_t index = 0) const {
    Byte* start = bytes_ + index * stride_;
    value.size = stride_;
    std::memcpy(start, &value, shared_size());
    std::fill(start + shared_size(), start + stride_, 0);
  }

 private:
  std::size_t shared_size() const {
    return first_size<Struct> == sizeof(Struct) ? sizeof(Struct) : std::min(stride_, sizeof(Struct));
  }

  Byte* bytes_;
  const char* name_;
  std::size_t stride_ = 0;
};

/// An array that ducat hands out. The caller gets pointers, so the elements can grow.
template <class Struct>
struct PointedTo {
  List<Struct> elements;
  List<const Struct*> pointers;

  const Struct* const* publish() {
    for (Struct& element : elements) {
      element.size = sizeof element;
      pointers.push_back(&element);
    }
    return pointers.begin();
  }
};

}  // namespace ducat::c_api
