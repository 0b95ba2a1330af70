#include "model/base/text.hpp"

#include <boost/nowide/utf/utf.hpp>

namespace ducat::model {
namespace {

namespace utf = boost::nowide::utf;

utf::code_point next_character(const char*& at, const char* end) {
  return utf::utf_traits<char>::decode(at, end);
}

bool is_character(utf::code_point point) { return point != utf::illegal && point != utf::incomplete; }

bool steers_a_terminal(utf::code_point point) {
  // All of Unicode's Bidi_Control, and beside them the line separators and the deprecated shaping codes.
  const bool reorders_text = point == 0x061C || point == 0x200E || point == 0x200F ||
                             (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x206F);
  return point < 0x20 || (point >= 0x7F && point < 0xA0) || reorders_text;
}

}  // namespace

std::string printable(std::string_view raw) {
  static constexpr std::string_view hex = "0123456789abcdef";
  std::string out;
  const char* const end = raw.data() + raw.size();
  for (const char* at = raw.data(); at != end;) {
    const char* const first = at;
    const utf::code_point point = next_character(at, end);
    if (is_character(point) && !steers_a_terminal(point)) {
      out.append(first, at);
      continue;
    }
    at = first + 1;
    const auto byte = static_cast<unsigned char>(*first);
    out += {'\\', 'x', hex[byte >> 4], hex[byte & 15]};
  }
  return out;
}

bool is_text(std::string_view bytes) {
  const char* const end = bytes.data() + bytes.size();
  for (const char* at = bytes.data(); at != end;) {
    const utf::code_point point = next_character(at, end);
    if (point == 0 || !is_character(point)) return false;
  }
  return true;
}

}  // namespace ducat::model
