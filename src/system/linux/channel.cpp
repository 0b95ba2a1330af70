#include "system/channel.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include <boost/asio/local/stream_protocol.hpp>

#include "system/exchange.hpp"
#include "system/files.hpp"
#include "system/linux/descriptor.hpp"
#include "system/linux/peer.hpp"

namespace ducat::system {
namespace {

using Local = asio::local::stream_protocol;

/// A socket's address holds about 100 bytes, and this is that short for a file at any depth.
std::string short_path(const Descriptor& file) { return model::text("/proc/self/fd/", file.number()); }

void require(bool succeeded, const std::string& path) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), path);
}

/// A child's copy would keep a client waiting for an owner that has gone. Asio is not told, since the child
/// shares its epoll set with the parent.
template <class Socket>
std::function<void()> closer_of(Socket& socket) {
  return [&socket] {
    if (socket.is_open()) close(socket.native_handle());
  };
}

}  // namespace

struct SocketLink {
  Local::socket stream;
  OnFork inherited{closer_of(stream)};
};

class ChannelServer::Parts {
 public:
  Parts(const std::string& database, Answer answer)
      : database_(resolve_path(database)), reception_(std::move(answer)) {
    listen();
    accept();
    thread_ = serve_until_stopped(context_);
  }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  ~Parts() {
    unlink(socket_path(database_).c_str());
    context_.stop();
    thread_.join();
  }

 private:
  // It is bound under a short name and then renamed, which also replaces the socket of an owner that crashed.
  // Anyone may connect: each peer is checked against the database file as it is then.
  void listen() {
    const std::string path = socket_path(database_);
    if (std::filesystem::exists(path) && !std::filesystem::is_socket(path)) {
      throw std::runtime_error(path + " is in the way of its socket");
    }
    const Descriptor folder(open(std::filesystem::path(path).parent_path().c_str(), O_PATH | O_CLOEXEC));
    require(static_cast<bool>(folder), path);
    const std::string fresh = model::text(short_path(folder), "/.ducat-", getpid(), '-',
                                          std::chrono::steady_clock::now().time_since_epoch().count());
    const ForkDelay delay;
    const int socket = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(socket >= 0, path);
    acceptor_.assign(Local(), socket);
    acceptor_.bind(fresh);
    acceptor_.listen();
    const bool placed = fchmodat(AT_FDCWD, fresh.c_str(), 0666, AT_SYMLINK_NOFOLLOW) == 0 &&
                        rename(fresh.c_str(), path.c_str()) == 0;
    if (!placed) unlink(fresh.c_str());
    require(placed, path);
  }

  void accept() {
    acceptor_.async_accept([this](const ErrorCode& failed, Local::socket socket) {
      if (failed) std::this_thread::sleep_for(Duration(50));  // out of descriptors, most likely
      accept();
      if (!failed) admit(std::move(socket));
    });
  }

  void admit(Local::socket socket) {
    fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
    const std::optional<Peer> peer = peer_of(socket.native_handle());
    if (!peer) return;
    reception_.admit(std::move(socket),
                     {right_to(database_, *peer), [user = peer->user] { return account_of(user); }});
  }

  std::string database_;
  Reception<SocketLink> reception_;
  asio::io_context context_{1};
  Local::acceptor acceptor_{context_};
  OnFork inherited_{closer_of(acceptor_)};
  std::thread thread_;
};

ChannelServer::ChannelServer(const std::string& database, Answer answer)
    : parts_(std::make_unique<Parts>(database, std::move(answer))) {}

ChannelServer::~ChannelServer() = default;

Result<std::optional<std::string>> call_owner(const std::string& database, std::string_view request,
                                              Duration timeout) {
  const auto connect = [&](asio::io_context& context) -> std::optional<Local::socket> {
    const Descriptor file(open(socket_path(resolve_path(database)).c_str(), O_PATH | O_CLOEXEC));
    if (!file) return std::nullopt;
    Local::socket socket(context);
    ErrorCode refused;
    socket.connect(short_path(file), refused);
    if (refused) return std::nullopt;
    return socket;
  };
  return call_over(connect, database, request, timeout);
}

std::string own_account() { return account_of(geteuid()); }

}  // namespace ducat::system
