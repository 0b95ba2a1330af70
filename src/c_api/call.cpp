#include "c_api/call.hpp"

#include <algorithm>
#include <cstring>

namespace ducat::c_api {
namespace {

thread_local std::array<char, 4096> last_message{};

}  // namespace

ducat_code report(Code code, const char* message) noexcept {
  std::size_t length = std::min(std::strlen(message), last_message.size() - 1);
  while (length > 0 && (message[length] & 0xC0) == 0x80) --length;  // whole characters
  std::memcpy(last_message.data(), message, length);
  last_message[length] = '\0';
  return static_cast<ducat_code>(code);
}

}  // namespace ducat::c_api

const char* ducat_last_error() { return ducat::c_api::last_message.data(); }

const char* ducat_code_name(ducat_code code) {
  return code >= 0 && code <= UINT8_MAX ? to_string(static_cast<ducat::Code>(code)) : "unknown";
}

const char* ducat_version() { return ducat::version(); }
