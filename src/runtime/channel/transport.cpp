#include "runtime/channel/transport.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

#include "model/base/text.hpp"
#include "runtime/threads.hpp"
#include "store/files.hpp"

namespace ducat::runtime {
namespace {

namespace asio = boost::asio;
using Local = asio::local::stream_protocol;
using ErrorCode = boost::system::error_code;

constexpr std::size_t most_request_bytes = std::size_t{1} << 30;
constexpr std::size_t most_onlooker_bytes = 256;
/// Connections of those who may not write, so that they cannot crowd out an operator.
constexpr long most_onlookers = 32;
constexpr std::chrono::seconds transfer_timeout{60};

std::string socket_path(const std::string& resolved_database) { return resolved_database + "-socket"; }

/// A socket's address holds about 100 bytes, and this is that short for a file at any depth.
std::string short_path(const store::Descriptor& file) { return model::text("/proc/self/fd/", file.number()); }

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

/// One connection, which its pending handlers keep alive.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(Local::socket socket, const ChannelServer::Answer& answer, uid_t user, Right right,
           std::shared_ptr<const void> seat)
      : socket_(std::move(socket)),
        deadline_(socket_.get_executor()),
        answer_(answer),
        user_(user),
        right_(right),
        seat_(std::move(seat)) {}

  void start() {
    set_deadline();
    const bool may_write = right_ == Right::write;
    asio::async_read_until(socket_,
                           asio::dynamic_buffer(text_, may_write ? most_request_bytes : most_onlooker_bytes),
                           may_write ? request_end : "\n",
                           [self = shared_from_this()](const ErrorCode& failed, std::size_t size) {
                             if (!failed) self->reply(size);
                           });
  }

 private:
  void set_deadline() {
    deadline_.expires_after(transfer_timeout);
    deadline_.async_wait([weak = weak_from_this()](const ErrorCode& cancelled) {
      const auto self = weak.lock();
      if (!self || cancelled) return;
      const store::ForkDelay delay;
      self->socket_.close();
    });
  }

  void reply(std::size_t request_size) {
    text_ = answer_(user_, right_, std::string_view(text_).substr(0, request_size)) + '\n';
    set_deadline();
    asio::async_write(socket_, asio::buffer(text_),
                      [self = shared_from_this()](const ErrorCode&, std::size_t) {});
  }

  Local::socket socket_;
  store::OnFork inherited_{closer_of(socket_)};
  asio::steady_timer deadline_;
  const ChannelServer::Answer& answer_;
  uid_t user_;
  Right right_;
  std::shared_ptr<const void> seat_;
  std::string text_;
};

}  // namespace

class ChannelServer::Parts {
 public:
  Parts(const std::string& database, Answer answer)
      : database_(store::resolve_path(database)), answer_(std::move(answer)) {
    listen();
    accept();
    thread_ = start_thread("ducat-admin", [this] {
      while (!context_.stopped()) {
        try {
          context_.run();
        } catch (const std::exception&) {
          // Only that connection is lost, and its client says so.
        }
      }
    });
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
    const store::Descriptor folder(
        open(std::filesystem::path(path).parent_path().c_str(), O_PATH | O_CLOEXEC));
    require(static_cast<bool>(folder), path);
    const std::string fresh =
        model::text(short_path(folder), "/.ducat-", getpid(), '-', Steady::now().time_since_epoch().count());
    const store::ForkDelay delay;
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
    const Right right = right_to(database_, *peer);
    if (right != Right::write && onlookers_.use_count() > most_onlookers) return;
    std::make_shared<Exchange>(std::move(socket), answer_, peer->user, right,
                               right == Right::write ? nullptr : onlookers_)
        ->start();
  }

  std::string database_;
  Answer answer_;
  std::shared_ptr<const void> onlookers_ = std::make_shared<char>();
  asio::io_context context_{1};
  Local::acceptor acceptor_{context_};
  store::OnFork inherited_{closer_of(acceptor_)};
  std::thread thread_;
};

ChannelServer::ChannelServer(const std::string& database, Answer answer)
    : parts_(std::make_unique<Parts>(database, std::move(answer))) {}

ChannelServer::~ChannelServer() = default;

Result<std::optional<std::string>> call_owner(const std::string& database, std::string_view request,
                                              Duration timeout) {
  using Reply = std::optional<std::string>;
  if (request.size() > most_request_bytes) {
    return model::refusal(Code::bad_argument, "a running server takes at most ", most_request_bytes,
                          " bytes at once");
  }
  const store::Descriptor file(open(socket_path(store::resolve_path(database)).c_str(), O_PATH | O_CLOEXEC));
  if (!file) return Reply();
  asio::io_context context(1);
  Local::socket socket(context);
  ErrorCode refused;
  socket.connect(short_path(file), refused);
  if (refused) return Reply();

  // A refusal may come before the whole request has gone, so a failed write is not the end.
  asio::async_write(socket, asio::buffer(request), [](const ErrorCode&, std::size_t) {});
  std::string reply;
  std::optional<ErrorCode> outcome;
  asio::async_read_until(socket, asio::dynamic_buffer(reply), '\n',
                         [&](const ErrorCode& failed, std::size_t) {
                           outcome = failed;
                           context.stop();
                         });
  context.run_for(timeout);
  if (outcome && !*outcome) return Reply(std::move(reply));
  return model::failure(outcome ? Code::io_error : Code::timed_out, database, ": the server ",
                        outcome ? "hung up" : "did not answer",
                        ", and may or may not have made the change: see `ducat events`");
}

}  // namespace ducat::runtime
