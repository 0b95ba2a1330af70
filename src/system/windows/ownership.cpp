#include "system/ownership.hpp"

#include <cerrno>
#include <chrono>

#include "model/base/hash.hpp"
#include "system/files.hpp"
#include "system/refusals.hpp"
#include "system/windows/security.hpp"

namespace ducat::system {
namespace {

// A lock cannot be tested without taking it, which could turn away an owner that is starting. So owners
// compete for one byte of the lock file, and the winner also locks a second, which others test.
constexpr DWORD contested_byte = 0;
constexpr DWORD tested_byte = 1;
constexpr std::chrono::seconds time_for_tests_to_end{2};

/// These hold the `state` table, which every event changes.
constexpr DWORD stamped_bytes = 32'768;

bool try_lock_byte(HANDLE file, DWORD byte, DWORD kind) {
  OVERLAPPED place{};
  place.Offset = byte;
  if (LockFileEx(file, kind | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place)) return true;
  if (const DWORD error = GetLastError(); error != ERROR_LOCK_VIOLATION)
    fail_with("cannot lock the database", error);
  return false;
}

/// Windows may take its time over the locks of a handle that is only closed.
void unlock_byte(HANDLE file, DWORD byte) { UnlockFile(file, byte, 0, 1, 0); }

/// Nobody can delete or rename it while it is open.
OwnedHandle open_lock_file(const std::string& database) {
  const std::string path = database + "-lock";
  Rights rights = Rights::like(database);
  OwnedHandle file =
      owned(CreateFileW(to_utf16(path).c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE,
                        rights.attributes(), OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
  if (const DWORD error = GetLastError(); !file)
    fail_with("cannot open its lock file, " + to_text(to_path(path).filename()), error);
  rights.give_to(path);
  return file;
}

bool has_hard_links(const std::string& database) {
  const OwnedHandle file = open_existing(database, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION facts{};
  return file && GetFileInformationByHandle(file.get(), &facts) && facts.nNumberOfLinks > 1;
}

}  // namespace

struct Ownership::Parts {
  ~Parts() {
    if (!lock) return;
    unlock_byte(lock.get(), tested_byte);
    unlock_byte(lock.get(), contested_byte);
  }

  std::string path;
  OwnedHandle lock;
  OwnedHandle main_file;
};

Ownership::Ownership(const std::string& resolved_path) : parts_(std::make_unique<Parts>()) {
  if (!may_write(resolved_path) && errno != ENOENT)
    fail_with("cannot write the database", ERROR_ACCESS_DENIED);
  parts_->path = resolved_path;
  parts_->lock = open_lock_file(resolved_path);
  if (has_hard_links(resolved_path)) fail_hard_link();
  if (!try_lock_byte(parts_->lock.get(), contested_byte, LOCKFILE_EXCLUSIVE_LOCK)) fail_in_use();
  const auto deadline = std::chrono::steady_clock::now() + time_for_tests_to_end;
  while (!try_lock_byte(parts_->lock.get(), tested_byte, LOCKFILE_EXCLUSIVE_LOCK)) {
    if (std::chrono::steady_clock::now() > deadline) fail_in_use();
    Sleep(1);
  }
}

Ownership::~Ownership() = default;

bool Ownership::is_taken(const std::string& resolved_path) {
  const OwnedHandle file = open_existing(resolved_path + "-lock", GENERIC_READ);
  if (!file) return false;
  if (!try_lock_byte(file.get(), tested_byte, 0)) return true;
  unlock_byte(file.get(), tested_byte);
  return false;
}

void Ownership::note_files() {
  parts_->main_file = open_existing(parts_->path, GENERIC_READ);
  if (!parts_->main_file) fail_with("cannot read the database", GetLastError());
}

// Windows lets nobody delete, move or replace the files that SQLite has open.
std::optional<std::string> Ownership::lost_file() const { return std::nullopt; }

bool Ownership::has_lost_only_index() const noexcept { return false; }

// Windows may bring an open file's time up to date long after the write, so this goes by the contents.
std::optional<FileStamp> Ownership::stamp() const {
  const HANDLE file = parts_->main_file.get();
  LARGE_INTEGER size{};
  std::string start(stamped_bytes, '\0');
  OVERLAPPED from_start{};
  DWORD read = 0;
  if (file == nullptr || !GetFileSizeEx(file, &size)) return std::nullopt;
  if (size.QuadPart > 0 && !ReadFile(file, start.data(), stamped_bytes, &read, &from_start))
    return std::nullopt;
  return FileStamp{size.QuadPart, model::Hash::of(std::string_view(start))};
}

}  // namespace ducat::system
