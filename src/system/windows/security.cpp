#include "system/windows/security.hpp"

#include <aclapi.h>
#include <sddl.h>

#include <array>

#include "model/base/text.hpp"

namespace ducat::system {
namespace {

constexpr DWORD longest_account_name = 256;

struct UserOfToken {
  explicit UserOfToken(HANDLE token) {
    DWORD size = 0;
    if (!GetTokenInformation(token, TokenUser, this, sizeof *this, &size))
      fail_with("cannot tell the account", GetLastError());
  }

  std::string number() const {
    wchar_t* text = nullptr;
    if (!ConvertSidToStringSidW(user.User.Sid, &text)) fail_with("cannot tell the account", GetLastError());
    const LocalMemory memory(text);
    return to_utf8(text);
  }

  TOKEN_USER user{};
  std::array<BYTE, SECURITY_MAX_SID_SIZE> room_for_sid{};
};

OwnedHandle own_token() {
  HANDLE token = nullptr;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
    fail_with("cannot tell the account", GetLastError());
  return OwnedHandle(token);
}

/// Null if it cannot be read.
LocalMemory descriptor_of(const std::string& path, SECURITY_INFORMATION parts) {
  const OwnedHandle file = open_existing(path, READ_CONTROL);
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (!file || GetSecurityInfo(file.get(), SE_FILE_OBJECT, parts, nullptr, nullptr, nullptr, nullptr,
                               &descriptor) != ERROR_SUCCESS)
    return nullptr;
  return LocalMemory(descriptor);
}

}  // namespace

Rights::Rights(PSECURITY_DESCRIPTOR descriptor)
    : descriptor_(descriptor), attributes_{sizeof attributes_, descriptor, FALSE} {
  SetSecurityDescriptorControl(descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
}

Rights Rights::private_and(const std::string& more) {
  const UserOfToken self(own_token().get());
  const std::string list = model::text("D:(A;;FA;;;", self.number(), ")(A;;FA;;;SY)(A;;FA;;;BA)", more);
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(to_utf16(list).c_str(), SDDL_REVISION_1,
                                                            &descriptor, nullptr))
    fail_with("cannot make an access control list", GetLastError());
  return Rights(descriptor);
}

Rights Rights::like(const std::string& path) {
  LocalMemory descriptor = descriptor_of(path, DACL_SECURITY_INFORMATION);
  PACL list = nullptr;
  BOOL is_present = FALSE;
  BOOL is_default = FALSE;
  if (!descriptor || !GetSecurityDescriptorDacl(descriptor.get(), &is_present, &list, &is_default))
    return private_and();
  // A protected list would lose the entries that are marked as inherited.
  void* entry = nullptr;
  for (DWORD index = 0; is_present && list != nullptr && GetAce(list, index, &entry); ++index)
    static_cast<ACE_HEADER*>(entry)->AceFlags &= static_cast<BYTE>(~INHERITED_ACE);
  return Rights(descriptor.release());
}

void Rights::give_to(const std::string& path) const {
  SetFileSecurityW(to_utf16(path).c_str(), DACL_SECURITY_INFORMATION, descriptor_.get());
}

Right right_to(const std::string& file, HANDLE token) {
  const LocalMemory descriptor = descriptor_of(
      file, OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION);
  const auto may = [&](DWORD access) {
    GENERIC_MAPPING mapping{FILE_GENERIC_READ, FILE_GENERIC_WRITE, FILE_GENERIC_EXECUTE, FILE_ALL_ACCESS};
    PRIVILEGE_SET used{};
    DWORD size = sizeof used;
    DWORD granted = 0;
    BOOL is_allowed = FALSE;
    return AccessCheck(descriptor.get(), token, access, &mapping, &used, &size, &granted, &is_allowed) &&
           is_allowed;
  };
  if (!descriptor || !may(FILE_READ_DATA)) return Right::none;
  return may(FILE_WRITE_DATA) ? Right::write : Right::read;
}

std::string account_of(HANDLE token) {
  const UserOfToken owner(token);
  std::array<wchar_t, longest_account_name + 1> name{};
  std::array<wchar_t, longest_account_name + 1> domain{};
  DWORD name_size = longest_account_name + 1;
  DWORD domain_size = longest_account_name + 1;
  SID_NAME_USE kind{};
  if (!LookupAccountSidW(nullptr, owner.user.User.Sid, name.data(), &name_size, domain.data(), &domain_size,
                         &kind))
    return owner.number();
  return model::text(to_utf8(domain.data()), '\\', to_utf8(name.data()));
}

std::string own_account() { return account_of(own_token().get()); }

}  // namespace ducat::system
