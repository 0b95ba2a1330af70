// Anyone may take any pipe's name. So the owner makes up a new one, and writes it into a file beside the
// database.
#include "system/channel.hpp"

#include <list>

#include <boost/asio/windows/overlapped_ptr.hpp>
#include <boost/asio/windows/stream_handle.hpp>

#include "system/exchange.hpp"
#include "system/files.hpp"
#include "system/windows/security.hpp"

namespace ducat::system {
namespace {

using Pipe = asio::windows::stream_handle;

constexpr std::string_view pipe_prefix = R"(\\.\pipe\ducat-)";
constexpr DWORD pipe_buffer_bytes = 65'536;
/// To read and to write data. GENERIC_WRITE would also let a user listen in the owner's place.
constexpr DWORD callers_access = FILE_GENERIC_READ | FILE_WRITE_DATA;
constexpr const char* anyone_may_call = "(A;;0x12008b;;;AU)";
constexpr const char* anyone_may_read = "(A;;FR;;;AU)";
static_assert(callers_access == 0x12008b);

std::string start_of_name(DWORD process) { return model::text(pipe_prefix, process, '-'); }

/// Empty if the file holds anything else, such as a path that leads to another machine.
std::string pipe_named_in(const std::string& path) {
  const OwnedHandle file = open_existing(path, GENERIC_READ);
  std::string name(MAX_PATH, '\0');
  DWORD size = 0;
  if (!file || !ReadFile(file.get(), name.data(), MAX_PATH, &size, nullptr)) return {};
  name.resize(size);
  const bool is_ours = name.starts_with(pipe_prefix) &&
                       name.find_first_not_of("-0123456789abcdef", pipe_prefix.size()) == name.npos;
  return is_ours ? name : std::string();
}

/// Null if Windows does not vouch for them.
std::shared_ptr<void> token_of_caller(Pipe& pipe) {
  if (!ImpersonateNamedPipeClient(pipe.native_handle())) return nullptr;
  HANDLE token = nullptr;
  const bool is_known = OpenThreadToken(GetCurrentThread(), TOKEN_QUERY, TRUE, &token);
  RevertToSelf();
  return is_known ? OwnedHandle(token) : nullptr;
}

/// Null if nobody listens, or nobody takes the call in time. The owner learns who calls, but cannot act as
/// them.
OwnedHandle open_pipe(const std::string& name, Duration timeout) {
  const std::wstring wide_name = to_utf16(name);
  for (const auto deadline = std::chrono::steady_clock::now() + timeout;; Sleep(1)) {
    OwnedHandle pipe =
        owned(CreateFileW(wide_name.c_str(), callers_access, 0, nullptr, OPEN_EXISTING,
                          FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, nullptr));
    if (pipe || GetLastError() != ERROR_PIPE_BUSY || std::chrono::steady_clock::now() > deadline) return pipe;
  }
}

}  // namespace

struct PipeLink {
  Pipe stream;
};

class ChannelServer::Parts {
 public:
  Parts(const std::string& database, Answer answer)
      : database_(resolve_path(database)), reception_(std::move(answer)) {
    listen(FILE_FLAG_FIRST_PIPE_INSTANCE);
    publish_name();
    thread_ = serve_until_stopped(context_);
  }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  ~Parts() {
    name_file_.reset();
    context_.stop();
    thread_.join();
  }

 private:
  /// The file goes when the process does. Only a loss of power leaves one behind.
  void publish_name() {
    const std::string path = socket_path(database_);
    const std::wstring wide_path = to_utf16(path);
    if (size_of_file(path) > 0 && pipe_named_in(path).empty())
      throw std::runtime_error(path + " is in the way of its socket");
    DeleteFileW(wide_path.c_str());
    Rights rights = Rights::private_and(anyone_may_read);
    name_file_ = owned(CreateFileW(wide_path.c_str(), GENERIC_WRITE, FILE_SHARE_READ, rights.attributes(),
                                   CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_WRITE_THROUGH, nullptr));
    DWORD written = 0;
    if (!name_file_ ||
        !WriteFile(name_file_.get(), name_.data(), static_cast<DWORD>(name_.size()), &written, nullptr))
      fail_with(path, GetLastError());
  }

  void listen(DWORD flags) {
    const HANDLE handle =
        CreateNamedPipeW(to_utf16(name_).c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                         PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES, pipe_buffer_bytes,
                         pipe_buffer_bytes, 0, rights_.attributes());
    if (handle == INVALID_HANDLE_VALUE) fail_with("cannot make a pipe", GetLastError());
    listener_ = std::make_shared<Pipe>(context_, handle);
    asio::windows::overlapped_ptr call(context_, [this](const ErrorCode&, std::size_t) { take_call(); });
    if (ConnectNamedPipe(handle, call.get()) || GetLastError() == ERROR_IO_PENDING) {
      call.release();
    } else {
      call.complete({}, 0);  // the caller came first
    }
  }

  /// The next pipe comes before this one can close, so that the name is never free.
  void take_call() {
    const std::shared_ptr<Pipe> stranger = listener_;
    try {
      listen(0);
    } catch (const std::exception&) {
      retry_.expires_after(Duration(50));  // out of handles, most likely
      return retry_.async_wait([this](const ErrorCode&) { take_call(); });
    }
    if (std::ssize(strangers_) == most_onlookers) strangers_.pop_front();
    strangers_.push_back(stranger);
    // Windows names a caller only once something has been read from them, so each begins with a spare byte.
    const auto greeting = std::make_shared<char>();
    stranger->async_read_some(
        asio::buffer(greeting.get(), 1),
        [this, greeting, weak = std::weak_ptr(stranger)](const ErrorCode& failed, std::size_t) {
          const std::shared_ptr<Pipe> caller = weak.lock();
          strangers_.remove(caller);
          if (caller && !failed) admit(std::move(*caller));
        });
  }

  void admit(Pipe pipe) {
    const std::shared_ptr<void> token = token_of_caller(pipe);
    if (!token) return;
    reception_.admit(std::move(pipe),
                     {right_to(database_, token.get()), [token] { return account_of(token.get()); }});
  }

  std::string database_;
  std::string name_ = start_of_name(GetCurrentProcessId()) + random_digits();
  Rights rights_ = Rights::private_and(anyone_may_call);
  Reception<PipeLink> reception_;
  asio::io_context context_{1};
  asio::steady_timer retry_{context_};
  std::shared_ptr<Pipe> listener_;
  std::list<std::shared_ptr<Pipe>> strangers_;  ///< who have not yet spoken, oldest first
  OwnedHandle name_file_;
  std::thread thread_;
};

ChannelServer::ChannelServer(const std::string& database, Answer answer)
    : parts_(std::make_unique<Parts>(database, std::move(answer))) {}

ChannelServer::~ChannelServer() = default;

Result<std::optional<std::string>> call_owner(const std::string& database, std::string_view request,
                                              Duration timeout) {
  const auto connect = [&](asio::io_context& context) -> std::optional<Pipe> {
    const std::string name = pipe_named_in(socket_path(resolve_path(database)));
    OwnedHandle handle = name.empty() ? nullptr : open_pipe(name, timeout);
    // Another process may have taken the name of an owner that has gone.
    ULONG server = 0;
    if (!handle || !GetNamedPipeServerProcessId(handle.get(), &server) ||
        !name.starts_with(start_of_name(server)))
      return std::nullopt;
    Pipe pipe(context, handle.release());
    ErrorCode refused;
    asio::write(pipe, asio::buffer("?", 1), refused);
    if (refused) return std::nullopt;
    return pipe;
  };
  return call_over(connect, database, request, timeout);
}

}  // namespace ducat::system
