#include "runtime/core.hpp"

#include <tuple>

namespace ducat::runtime {

// Offers are numbered apart from another economy's, and below 2^53 for hosts whose numbers are doubles.
Core::Core(Options options, Role role)
    : engine_({.journal = !options.database_file.empty(), .readers = true}),
      offers_((std::uint64_t{handles_.tag()} << 23) + 1),
      options_(std::move(options)),
      role_(role),
      reporter_(options_) {}

Core::~Core() {
  const Result<void> closed = close();
  if (!closed && closed.code() != Code::closed) reporter_.log(LogLevel::error, closed.error().message());
}

void Core::destroy(Core* core) noexcept {
  if (core->inherited_.has_run()) return;  // its threads, files and socket are the parent's
  if (!core->loop_.is_this_thread()) {
    delete core;
    return;
  }
  // A callback has dropped the last copy, and its thread cannot wait for itself.
  try {
    system::start_thread("ducat-close", [core] { delete core; }).detach();
  } catch (...) {
    core->reporter_.log(LogLevel::error, "no thread could be started to close the economy, so it stays open");
  }
}

void Core::close_in_child() noexcept {
  // Until its loop runs, another thread may be in the middle of loading the engine.
  if (!closed_.exchange(true) && loop_.is_running()) {
    final_event_ = engine_.last_event();
    final_time_ = engine_.now();
  }
  gate_.forget_readers();
  std::ignore = cluster_.release();  // so that no call goes round `record` to the stream
}

Error Core::closed_error() const {
  return inherited_.has_run() ? inherited_error() : runtime::closed_error();
}

Result<void> Core::close() {
  return guarded([&]() -> Result<void> {
    if (inherited_.has_run()) return closed_error();
    if (loop_.is_this_thread())
      return model::refusal(Code::bad_argument, "a callback may not close the economy");
    const std::lock_guard one_at_a_time(closing_);
    if (cluster_) cluster_->leave();
    {
      const std::lock_guard lock(lock_);
      if (closed_) return closed_error();
      final_event_ = engine_.last_event();
      if (final_event_ > 0) final_time_ = engine_.now();
      closed_ = true;
    }
    channel_.reset();
    const Result<void> stored = recorder_ ? recorder_->close() : Result<void>();
    loop_.stop();
    completions_.end();
    report();
    if (gate_.wait_for_readers()) {
      const model::Engine freed = std::move(engine_);
      retired_.clear();
      offers_ = OfferBook(0);
    }
    // A checkpoint that could not be written only makes the next open slower.
    if (stored || durable_event() == final_event_) return {};
    return model::failure(Code::unavailable, "events ", durable_event() + 1, " to ", final_event_,
                          " could not be stored: ", stored.error().message());
  });
}

Result<void> Core::admit(std::unique_lock<WriterLock>& lock, std::string_view order_id) {
  while (!may_record()) {
    if (closed_) return closed_error();
    if (!order_id.empty() && engine_.knows_order(order_id)) break;
    if (Result<void> sought = recorder_->seek_room(lock); !sought) return sought;
  }
  return {};
}

Result<void> Core::flush() noexcept {
  return guarded([&]() -> Result<void> {
    if (closed_) return closed_error();
    return recorder_ ? recorder_->durability().flush() : Result<void>();
  });
}

Result<void> Core::wait_durable(EventNumber event, Duration timeout) noexcept {
  Result<void> known = inspect([&](const model::Engine& engine) -> Result<void> {
    if (event >= 0 && event <= engine.last_event()) return {};
    return model::refusal(Code::bad_argument, "there is no event ", event, ": the latest is ",
                          engine.last_event());
  });
  if (!known || !recorder_) return known;
  return guarded([&] { return recorder_->durability().wait_for_event(event, timeout); });
}

EventNumber Core::durable_event() noexcept {
  if (!options_.database_file.empty()) return recorder_ ? recorder_->durability().event() : 0;
  if (closed_) return final_event_;
  const std::lock_guard lock(lock_);
  return closed_ ? final_event_ : engine_.last_event();
}

void Core::do_chores() noexcept {
  const Result<void> done = guarded([&]() -> Result<void> {
    if (recorder_) recorder_->durability().notice_stall();
    free_retired();
    return {};
  });
  if (!done) reporter_.log(LogLevel::error, done.error().message());
  report();
}

void Core::free_retired() {
  if (retired_.empty()) {
    const std::lock_guard lock(lock_);
    retired_ = engine_.take_retired();
  }
  if (!retired_.empty() && gate_.wait_for_readers()) retired_.clear();
}

void Core::report() noexcept {
  reporter_.deliver_posted();
  if (options_.on_durable) reporter_.durable(durable_event());
}

}  // namespace ducat::runtime
