// A file's access control list, in SDDL.
#pragma once

#include <doctest/doctest.h>

#include <array>

#include "system/windows/win32.hpp"

// It needs windows.h first.
#include <sddl.h>

namespace ducat::test {

inline void set_rights(const std::string& path, const char* list) {
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  REQUIRE(ConvertStringSecurityDescriptorToSecurityDescriptorA(list, SDDL_REVISION_1, &descriptor, nullptr));
  const system::LocalMemory memory(descriptor);
  REQUIRE(SetFileSecurityW(system::to_utf16(path).c_str(), DACL_SECURITY_INFORMATION, descriptor));
}

/// Whether the list names Everyone, Users or Authenticated Users.
inline bool everyone_may_read(const std::string& path) {
  alignas(void*) std::array<char, 4096> descriptor{};
  DWORD size = 0;
  REQUIRE(GetFileSecurityW(system::to_utf16(path).c_str(), DACL_SECURITY_INFORMATION, descriptor.data(),
                           descriptor.size(), &size));
  char* text = nullptr;
  REQUIRE(ConvertSecurityDescriptorToStringSecurityDescriptorA(descriptor.data(), SDDL_REVISION_1,
                                                               DACL_SECURITY_INFORMATION, &text, nullptr));
  const system::LocalMemory memory(text);
  const std::string_view list = text;
  return list.find(";WD)") != list.npos || list.find(";BU)") != list.npos || list.find(";AU)") != list.npos;
}

}  // namespace ducat::test
