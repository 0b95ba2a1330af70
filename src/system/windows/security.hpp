// Accounts, and their rights to files.
#pragma once

#include <string>

#include "system/channel.hpp"
#include "system/windows/win32.hpp"

namespace ducat::system {

/// An access control list that takes nothing from its folder's.
class Rights {
 public:
  /// For this process's account, the system and administrators. `more` adds entries, in SDDL.
  static Rights private_and(const std::string& more = {});
  /// As that file has them, or private if there is none.
  static Rights like(const std::string& path);

  /// For the call that makes an object, which no child process will inherit.
  SECURITY_ATTRIBUTES* attributes() { return &attributes_; }
  /// Does nothing unless this account may change that file's list.
  void give_to(const std::string& path) const;

 private:
  explicit Rights(PSECURITY_DESCRIPTOR descriptor);

  LocalMemory descriptor_;
  SECURITY_ATTRIBUTES attributes_;
};

/// What the file's list allows an impersonation token now.
Right right_to(const std::string& file, HANDLE token);

/// As DOMAIN\name.
std::string account_of(HANDLE token);

}  // namespace ducat::system
