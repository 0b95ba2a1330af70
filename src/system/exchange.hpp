// Both ends of the admin channel, over whatever stream the system has.
#pragma once

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

#include "model/base/text.hpp"
#include "system/channel.hpp"
#include "system/forks.hpp"
#include "system/threads.hpp"

namespace ducat::system {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;

constexpr std::size_t most_request_bytes = std::size_t{1} << 30;
constexpr std::size_t most_onlooker_bytes = 256;
/// Connections of those who may not write, so that they cannot crowd out an operator.
constexpr int most_onlookers = 32;
constexpr std::chrono::seconds transfer_timeout{60};

inline std::string socket_path(const std::string& resolved_database) { return resolved_database + "-socket"; }

/// One connection, which its pending handlers keep alive. `Link` is made from a stream, and holds it as
/// `stream`.
template <class Link>
class Exchange : public std::enable_shared_from_this<Exchange<Link>> {
 public:
  template <class Stream>
  Exchange(Stream stream, const ChannelServer::Answer& answer, Caller caller,
           std::shared_ptr<const void> seat)
      : link_{std::move(stream)},
        deadline_(link_.stream.get_executor()),
        answer_(answer),
        caller_(std::move(caller)),
        seat_(std::move(seat)) {}

  void start() {
    set_deadline();
    const bool is_operator = caller_.right == Right::write;
    asio::async_read_until(
        link_.stream, asio::dynamic_buffer(text_, is_operator ? most_request_bytes : most_onlooker_bytes),
        is_operator ? request_end : "\n",
        [self = this->shared_from_this()](const ErrorCode& failed, std::size_t size) {
          if (!failed) self->reply(size);
        });
  }

 private:
  void set_deadline() {
    deadline_.expires_after(transfer_timeout);
    deadline_.async_wait([weak = this->weak_from_this()](const ErrorCode& cancelled) {
      const auto self = weak.lock();
      if (!self || cancelled) return;
      const ForkDelay delay;
      self->link_.stream.close();
    });
  }

  void reply(std::size_t request_size) {
    text_ = answer_(caller_, std::string_view(text_).substr(0, request_size)) + '\n';
    set_deadline();
    asio::async_write(link_.stream, asio::buffer(text_),
                      [self = this->shared_from_this()](const ErrorCode&, std::size_t) {});
  }

  Link link_;
  asio::steady_timer deadline_;
  const ChannelServer::Answer& answer_;
  Caller caller_;
  std::shared_ptr<const void> seat_;
  std::string text_;
};

/// Starts an exchange with each caller for whom there is room.
template <class Link>
class Reception {
 public:
  explicit Reception(ChannelServer::Answer answer) : answer_(std::move(answer)) {}

  template <class Stream>
  void admit(Stream stream, Caller caller) {
    const std::shared_ptr<const void> seat = caller.right == Right::write ? nullptr : onlookers_;
    if (seat.use_count() > most_onlookers + 1) return;
    std::make_shared<Exchange<Link>>(std::move(stream), answer_, std::move(caller), seat)->start();
  }

 private:
  ChannelServer::Answer answer_;
  std::shared_ptr<const void> onlookers_ = std::make_shared<char>();
};

inline std::thread serve_until_stopped(asio::io_context& context) {
  return start_thread("ducat-admin", [&context] {
    while (!context.stopped()) {
      try {
        context.run();
      } catch (const std::exception&) {
        // Only that connection is lost, and its client says so.
      }
    }
  });
}

/// Does `call_owner`'s work. `connect(context)` gives a stream, or none if nobody listens.
template <class Connect>
Result<std::optional<std::string>> call_over(const Connect& connect, const std::string& database,
                                             std::string_view request, Duration timeout) {
  using Reply = std::optional<std::string>;
  if (request.size() > most_request_bytes) {
    return model::refusal(Code::bad_argument, "a running server takes at most ", most_request_bytes,
                          " bytes at once");
  }
  std::string reply;  // first, since Windows may write to it until the context has gone
  asio::io_context context(1);
  auto stream = connect(context);
  if (!stream) return Reply();

  // A refusal may come before the whole request has gone, so a failed write is not the end.
  asio::async_write(*stream, asio::buffer(request), [](const ErrorCode&, std::size_t) {});
  std::optional<ErrorCode> outcome;
  asio::async_read_until(*stream, asio::dynamic_buffer(reply), '\n',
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

}  // namespace ducat::system
