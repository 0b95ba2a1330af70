// Ticking on the host's own Boost.Asio executor. This is the only header of ducat's that includes Boost.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>

#include <ducat/ducat.hpp>

namespace ducat {
namespace detail {

/// Calls `beat` at a steady rate until it returns false or the last owner lets go.
class Metronome : public std::enable_shared_from_this<Metronome> {
 public:
  Metronome(const boost::asio::any_io_executor& executor, Duration interval, std::function<bool()> beat)
      : timer_(boost::asio::make_strand(executor), Clock::now()),
        interval_(std::clamp<Duration>(interval, Duration(1), std::chrono::hours(24))),
        beat_(std::move(beat)) {}

  void wait() {
    // Counting from the last expiry keeps the rate exact. Beats that a stall has missed are skipped.
    const auto missed = (Clock::now() - timer_.expiry()) / interval_;
    timer_.expires_at(timer_.expiry() + (missed + 1) * interval_);
    // A handler that is already queued cannot be recalled, so it must not own or assume its metronome.
    timer_.async_wait([weak = weak_from_this()](const boost::system::error_code& cancelled) {
      const std::shared_ptr<Metronome> self = weak.lock();
      if (self && !cancelled && self->beat_()) self->wait();
    });
  }

 private:
  using Clock = std::chrono::steady_clock;

  boost::asio::steady_timer timer_;
  Duration interval_;
  std::function<bool()> beat_;
};

}  // namespace detail

/// Ticks an economy that was opened with Ticking::manual, until this is destroyed or the economy is closed.
/// It never runs or stops the executor's context, and does no disk work on it. It holds a copy of the
/// economy, and like any timer it must be destroyed before that context.
class AsioTicker {
 public:
  AsioTicker(const boost::asio::any_io_executor& executor, const Economy& economy,
             Duration interval = Duration(50))
      : metronome_(std::make_shared<detail::Metronome>(executor, interval, [ticked = economy]() mutable {
          return ticked.tick().code() != Code::closed;
        })) {
    metronome_->wait();
  }

 private:
  std::shared_ptr<detail::Metronome> metronome_;
};

}  // namespace ducat
