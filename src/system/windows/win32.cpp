#include "system/windows/win32.hpp"

#include <array>
#include <cstdio>
#include <random>

#include <boost/nowide/utf/convert.hpp>

#include "system/failure.hpp"

namespace ducat::system {

std::wstring to_utf16(std::string_view text) {
  return boost::nowide::utf::convert_string<wchar_t>(text.data(), text.data() + text.size());
}

std::string to_utf8(std::wstring_view text) {
  return boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size());
}

OwnedHandle open_existing(const std::string& path, DWORD access) {
  return owned(CreateFileW(to_utf16(path).c_str(), access, share_all, nullptr, OPEN_EXISTING,
                           FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

std::string random_digits() {
  std::random_device device;
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%08x%08x", device(), device());
  return digits.data();
}

void fail_with(std::string_view action, DWORD error) {
  std::array<wchar_t, 512> words{};
  FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0, words.data(),
                 static_cast<DWORD>(words.size()), nullptr);
  std::string cause = to_utf8(words.data());
  cause.erase(cause.find_last_not_of(".\r\n ") + 1);
  const bool denied = error == ERROR_ACCESS_DENIED || error == ERROR_WRITE_PROTECT;
  fail(denied ? Code::permission_denied : Code::io_error, action, ": ", cause, " (error ", error, ')');
}

void fail_system(std::string_view action, int number) { fail_with(action, static_cast<DWORD>(number)); }

}  // namespace ducat::system
