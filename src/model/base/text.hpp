// Messages joined from words and numbers, without a formatting library's compile time.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <string>
#include <string_view>

#include <ducat/result.hpp>

namespace ducat::model {

namespace detail {

/// Text that is cut short instead of growing.
class ShortText {
 public:
  void append(std::string_view part) {
    std::size_t length = std::min(part.size(), letters_.size() - size_);
    while (length > 0 && length < part.size() && (part[length] & 0xC0) == 0x80) --length;  // whole characters
    size_ += part.copy(letters_.data() + size_, length);
  }
  std::string_view view() const { return {letters_.data(), size_}; }

 private:
  std::array<char, Error::short_length> letters_{};
  std::size_t size_ = 0;
};

template <class Out, class Part>
void append(Out& out, const Part& part) {
  if constexpr (std::same_as<Part, char>) {
    out.append(std::string_view(&part, 1));
  } else if constexpr (std::is_arithmetic_v<Part>) {
    std::array<char, 32> digits{};
    char* const first = digits.data();
    char* last = first + digits.size();
    if constexpr (std::floating_point<Part>) {
      last = std::to_chars(first, last, part, std::chars_format::general, 10).ptr;
    } else {
      last = std::to_chars(first, last, part).ptr;
    }
    out.append(std::string_view(first, static_cast<std::size_t>(last - first)));
  } else {
    out.append(std::string_view(part));
  }
}

/// It takes copies, so that a caller's numbers can stay in registers.
template <class... Parts>
[[gnu::cold, gnu::noinline]] Error short_error(Code code, Parts... parts) {
  ShortText out;
  (append(out, parts), ...);
  return {code, out.view()};
}

}  // namespace detail

/// Joins strings, characters and numbers. Real numbers keep ten digits.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::string out;
  (detail::append(out, parts), ...);
  return out;
}

/// An error with a message of any length.
template <class... Parts>
[[gnu::cold]] Error failure(Code code, const Parts&... parts) {
  return {code, text(parts...)};
}

/// An error made without allocating, for the paths that quotes take.
template <class... Parts>
Error refusal(Code code, const Parts&... parts) {
  return detail::short_error<std::conditional_t<std::is_arithmetic_v<Parts>, Parts, std::string_view>...>(
      code, parts...);
}

/// Text that is safe in a terminal or a log line: control and direction codes become visible escapes.
std::string printable(std::string_view raw);

/// Whether the bytes are UTF-8 without a NUL.
bool is_text(std::string_view bytes);

}  // namespace ducat::model
