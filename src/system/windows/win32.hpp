// Handles, names and errors, as the other files here use them.
#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

namespace ducat::system {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

struct LocalFreer {
  void operator()(void* memory) const { LocalFree(memory); }
};
/// What a call of the system's has allocated.
using LocalMemory = std::unique_ptr<void, LocalFreer>;

/// Null for INVALID_HANDLE_VALUE.
inline OwnedHandle owned(HANDLE handle) {
  return OwnedHandle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// A file or a folder, in nobody's way. Null if GetLastError has a reason.
OwnedHandle open_existing(const std::string& path, DWORD access);

/// Sixteen digits that nobody can foresee.
std::string random_digits();

[[noreturn]] void fail_with(std::string_view action, DWORD error);

}  // namespace ducat::system
