#include "runtime/recorder.hpp"

#include "runtime/guarded.hpp"

namespace ducat::runtime {
namespace {

/// Rounds come at this rate unasked, so that a trade need not wake the thread.
constexpr Duration round_interval{25};
constexpr Duration retry_interval{100};
constexpr Duration clock_interval{1000};
constexpr Duration upkeep_retry_interval{1000};
/// Under load, commits get this many times as long as upkeep does.
constexpr int commits_per_upkeep = 9;
/// Records in one turn with the writer's lock. While closing, nobody else waits for it.
constexpr std::size_t live_slice = 512;
constexpr std::size_t closing_slice = 65536;
/// A round takes one more slice for this many rows. A row can change two records, and a checkpoint that fell
/// behind would leave reopening a long tail to read.
constexpr std::size_t rows_per_slice = live_slice / 4;
constexpr std::size_t least_slices = 4;

}  // namespace

Recorder::Recorder(std::unique_ptr<store::Store> store, Links links)
    : links_(std::move(links)),
      batch_limit_(std::max<std::size_t>(1, links_.options.queue_limit / 2)),
      durability_(links_.reporter, links_.options.stall_timeout),
      store_(std::move(store)) {}

Recorder::~Recorder() { static_cast<void>(close()); }

Result<void> Recorder::store_now() { return round(false); }

void Recorder::start() {
  thread_ = system::start_thread("ducat-store", [this] { run(); });
}

Result<void> Recorder::close() {
  closing_ = true;
  durability_.hurry();
  if (thread_.joinable()) thread_.join();
  store_.reset();
  return std::move(ending_);
}

Result<void> Recorder::seek_room(std::unique_lock<WriterLock>& lock) {
  if (durability_.is_troubled()) return durability_.unavailable();
  // The first time only hurries the thread, so that a disk that keeps up makes nobody wait.
  const Durability::Round round = durability_.hurry();
  if (std::exchange(room_, batch_limit_) < batch_limit_) return {};
  lock.unlock();
  durability_.wait_for_room(round);
  lock.lock();
  return {};
}

void Recorder::run() {
  const auto note_failure = [this](const Error& error) {
    static_cast<void>(guarded([&]() -> Result<void> {
      durability_.failed(error);
      return {};
    }));
    std::this_thread::sleep_for(retry_interval);
  };
  while (!closing_) {
    if (const Result<void> done = guarded([this] { return work(); }); !done) note_failure(done.error());
  }
  const Steady::time_point deadline = Steady::now() + links_.options.stall_timeout;
  while (!(ending_ = guarded([this] { return finish(); }))) {
    note_failure(ending_.error());
    if (Steady::now() >= deadline) break;
  }
  durability_.end();
}

Result<void> Recorder::work() {
  const Steady::time_point next_round = Steady::now() + round_interval;
  if (Result<void> stored = round(false); !stored) return stored;
  if (checkpointing_ || periods_wait_) {
    keep_up({});
    return {};
  }
  keep_up(next_round);
  if (!closing_) durability_.rest_until(next_round);
  return {};
}

Result<void> Recorder::round(bool closing) {
  // After a failure, the store must be given the same batch again.
  const bool must_commit = holds_batch_ || durability_.is_troubled();
  if (!holds_batch_) {
    take(closing);
    add_alerts();
  }
  const std::span<const model::CheckpointPart> parts(parts_.data(), held_parts_);
  const bool clock_is_due = (batch_.clock != stored_clock_ || !cluster_rows_.empty()) &&
                            (closing || Steady::now() >= clock_due_ || durability_.is_awaited());
  if (must_commit || batch_.rows() > 0 || !batch_.alerts.empty() || !parts.empty() || clock_is_due) {
    if (Result<void> stored = store_->commit(batch_, parts, cluster_rows_); !stored) return stored;
    cluster_rows_.clear();
    stored_clock_ = batch_.clock;
    clock_due_ = Steady::now() + clock_interval;
  }
  holds_batch_ = false;
  const bool is_news = batch_.last_event > durability_.event();
  durability_.stored(batch_.last_event, !parts.empty() && parts.back().last);
  if (is_news) links_.on_stored();
  return {};
}

void Recorder::take(bool closing) {
  model::Engine& engine = links_.engine;
  const std::size_t slice = closing ? closing_slice : live_slice;
  const store::CheckpointNeed need =
      checkpointing_ || closing ? store::CheckpointNeed::none : store_->checkpoint_need(false);
  const std::size_t slices =
      closing ? 1 : std::min(parts_.size(), least_slices + batch_.rows() / rows_per_slice);
  held_parts_ = 0;
  bool more = std::exchange(checkpointing_, false) || need != store::CheckpointNeed::none;
  while (more && held_parts_ < slices) {
    const std::lock_guard lock(links_.lock);
    if (need != store::CheckpointNeed::none && held_parts_ == 0)
      engine.begin_checkpoint(need == store::CheckpointNeed::full, store_->stored_log_end());
    more = engine.continue_checkpoint(parts_[held_parts_], slice) && !parts_[held_parts_++].last;
  }
  checkpointing_ = more;
  batch_.clear();  // frees its strings outside the lock
  for (std::size_t turn = 0; turn == 0 || (periods_wait_ && turn < least_slices); ++turn) {
    const std::lock_guard lock(links_.lock);
    periods_wait_ = engine.report_periods(slice);
  }
  const std::lock_guard lock(links_.lock);
  if (links_.take_cluster_rows) links_.take_cluster_rows(cluster_rows_);
  engine.take_batch(batch_);
  batch_.clock_state = links_.clock.state();
  holds_batch_ = true;
  room_ = (batch_limit_ + 1) / 2;
  durability_.took(batch_.rows(), batch_.clock);
}

void Recorder::add_alerts() {
  for (Finding& finding : outliers_.follow(batch_)) links_.reporter.post(std::move(finding));
  batch_.alerts = links_.reporter.alerts().take_unstored();
}

/// Uses the time that is left, and under load still does a slice now and then.
void Recorder::keep_up(Steady::time_point until) {
  for (bool more = true; more;) {
    const Steady::time_point started = Steady::now();
    const bool is_idle = !upkeep_failed_ && started < until && !durability_.is_hurried();
    if (!is_idle && started < upkeep_due_) return;
    durability_.begin_work();
    const Result<bool> done = store_->maintain();
    durability_.end_work();
    const Steady::time_point ended = Steady::now();
    if (!done && !upkeep_failed_) {
      links_.reporter.post(LogLevel::warning, model::text("upkeep is put off: ", done.error().message()));
    }
    upkeep_failed_ = !done;
    upkeep_due_ = ended + (done ? commits_per_upkeep * (ended - started) : upkeep_retry_interval);
    more = done && *done;
  }
}

Result<void> Recorder::finish() {
  for (;;) {
    const bool is_retry = holds_batch_;
    if (Result<void> stored = round(true); !stored) return stored;
    if (is_retry || checkpointing_ || periods_wait_) continue;
    const store::CheckpointNeed need = store_->checkpoint_need(true);
    if (need == store::CheckpointNeed::none || std::exchange(began_last_checkpoint_, true)) break;
    const std::lock_guard lock(links_.lock);
    links_.engine.begin_checkpoint(need == store::CheckpointNeed::full, store_->stored_log_end());
    checkpointing_ = true;
  }
  if (const Result<void> rolled = store_->finish(); !rolled) {
    links_.reporter.post(LogLevel::warning, model::text("roll-ups are put off: ", rolled.error().message()));
  }
  return {};
}

}  // namespace ducat::runtime
