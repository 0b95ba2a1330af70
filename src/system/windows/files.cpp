#include "system/files.hpp"

#include <fcntl.h>
#include <io.h>

#include <cerrno>
#include <vector>

#include "system/failure.hpp"
#include "system/windows/security.hpp"

namespace ducat::system {
namespace {

/// Lifts the limit of MAX_PATH on a path.
constexpr std::string_view long_prefix = R"(\\?\)";
/// For the endings of the files beside a database.
constexpr std::size_t room_for_endings = 40;

bool means_missing(DWORD error) { return error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND; }

/// Calls one of the functions that fill a buffer with a path.
template <class Fill>
std::string path_from(const Fill& fill) {
  constexpr DWORD longest_path = 32'768;
  std::vector<wchar_t> buffer(longest_path);
  const DWORD length = fill(buffer.data(), longest_path);
  if (length == 0 || length >= longest_path) fail_with("cannot follow the path", GetLastError());
  return to_utf8({buffer.data(), length});
}

std::string absolute_with_prefix(const std::string& path) {
  const std::string full = path_from([&](wchar_t* buffer, DWORD size) {
    return GetFullPathNameW(to_utf16(path).c_str(), size, buffer, nullptr);
  });
  if (full.starts_with(long_prefix)) return full;
  if (full.starts_with(R"(\\.\)")) fail(Code::bad_database, "not a regular file");
  return full.starts_with(R"(\\)") ? model::text(long_prefix, "UNC", full.substr(1))
                                   : model::text(long_prefix, full);
}

std::string without_links(const std::string& path) {
  const OwnedHandle file = open_existing(path, 0);
  if (file && GetFinalPathNameByHandleW(file.get(), nullptr, 0, 0) != 0) {
    return path_from(
        [&](wchar_t* buffer, DWORD size) { return GetFinalPathNameByHandleW(file.get(), buffer, size, 0); });
  }
  // Its folder stands in for a file that is missing, or whose path is too long for Wine, but not for a link.
  const DWORD error = GetLastError();
  const DWORD attributes = GetFileAttributesW(to_utf16(path).c_str());
  const bool is_link =
      attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
  if (is_link || !(means_missing(error) || error == ERROR_MORE_DATA))
    fail_with("cannot follow the path", error);
  const std::size_t last = path.rfind('\\', path.size() - 2);
  if (last < long_prefix.size()) fail_with("cannot follow the path", error);
  const std::string folder = without_links(path.substr(0, last + 1));
  return folder + path.substr(folder.ends_with('\\') ? last + 1 : last);
}

/// Null if GetLastError has a reason.
OwnedHandle create_new(const std::string& path, Rights& rights, DWORD flags = 0) {
  return owned(CreateFileW(to_utf16(path).c_str(), GENERIC_READ | GENERIC_WRITE, share_all,
                           rights.attributes(), CREATE_NEW, flags, nullptr));
}

/// False if it was there already.
bool create_if_missing(const std::string& path, Rights rights) {
  if (size_of_file(path)) return false;
  if (create_new(path, rights)) return true;
  if (const DWORD error = GetLastError(); error != ERROR_FILE_EXISTS)
    fail_with("cannot create the file", error);
  return false;
}

}  // namespace

std::filesystem::path to_path(std::string_view text) { return to_utf16(text); }

std::string to_text(const std::filesystem::path& path) { return to_utf8(path.native()); }

std::string resolve_path(const std::string& path) {
  if (path.empty() || path.find('\0') != std::string::npos) fail(Code::bad_argument, "not a file's name");
  if (to_utf8(to_utf16(path)) != path) fail(Code::bad_argument, "a file's name must be UTF-8");
  const std::string resolved = without_links(absolute_with_prefix(path));
  const bool is_plain =
      resolved.size() + room_for_endings < MAX_PATH && resolved.at(long_prefix.size() + 1) == ':';
  return is_plain ? resolved.substr(long_prefix.size()) : resolved;
}

// A folder's own record of a file's size lags while the file is open.
std::optional<std::int64_t> size_of_file(const std::string& path) {
  const OwnedHandle file = open_existing(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file || !GetFileInformationByHandle(file.get(), &facts)) {
    const DWORD error = GetLastError();
    if (means_missing(error)) return std::nullopt;
    fail_with("cannot look at the file", error);
  }
  if ((facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
    fail(Code::bad_database, "not a regular file");
  return std::int64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow;
}

bool may_write(const std::string& path) {
  if (open_existing(path, FILE_WRITE_DATA)) return true;
  const DWORD error = GetLastError();
  errno = means_missing(error) ? ENOENT : EACCES;
  return error == ERROR_SHARING_VIOLATION;
}

// SQLite would give the WAL and its index the folder's rights. It takes empty ones for missing, and fills
// them.
void create_private_file(const std::string& path) {
  create_if_missing(path, Rights::private_and());
  for (const char* ending : {"-wal", "-shm"}) {
    if (!create_if_missing(path + ending, Rights::like(path))) Rights::like(path).give_to(path + ending);
  }
}

struct Draft::File {
  OwnedHandle handle;
};

Draft::Draft(const std::string& destination)
    : path_(model::text(destination, ".partial-", random_digits())), file_(std::make_unique<File>()) {
  Rights rights = Rights::private_and();
  file_->handle = create_new(path_, rights);
  if (const DWORD error = GetLastError(); !file_->handle) fail_with("cannot write " + destination, error);
}

Draft::~Draft() { DeleteFileW(to_utf16(path_).c_str()); }

void Draft::move_to(const std::string& destination, const std::string& /*original*/) {
  const std::string action = "cannot write " + destination;
  if (!FlushFileBuffers(file_->handle.get())) fail_with(action, GetLastError());
  file_->handle.reset();
  if (!MoveFileExW(to_utf16(path_).c_str(), to_utf16(destination).c_str(), MOVEFILE_WRITE_THROUGH))
    fail_with(action, GetLastError());
}

std::FILE* open_to_read(const std::string& path) { return _wfopen(to_utf16(path).c_str(), L"rbN"); }

std::FILE* open_to_write(const std::string& path) { return _wfopen(to_utf16(path).c_str(), L"wbN"); }

// `tmpfile` may want to write to the drive's root.
std::FILE* open_temporary() {
  const std::string folder =
      path_from([](wchar_t* buffer, DWORD size) { return GetTempPathW(size, buffer); });
  Rights rights = Rights::private_and();
  OwnedHandle file =
      create_new(model::text(folder, "ducat-", random_digits()), rights, FILE_FLAG_DELETE_ON_CLOSE);
  errno = EACCES;
  if (!file) return nullptr;
  return _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(file.release()), _O_NOINHERIT), "w+b");
}

std::optional<std::uint64_t> size_of_stream(std::FILE* stream) {
  const auto file = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
  LARGE_INTEGER size{};
  if (GetFileType(file) != FILE_TYPE_DISK || !GetFileSizeEx(file, &size)) return std::nullopt;
  return size.QuadPart;
}

int next_byte(std::FILE* stream) { return _getc_nolock(stream); }

}  // namespace ducat::system
