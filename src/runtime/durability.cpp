#include "runtime/durability.hpp"

#include "runtime/guarded.hpp"

namespace ducat::runtime {

Error Durability::unavailable() const { return unavailable(Lock(mutex_)); }

Error Durability::unavailable(const Lock&) const {
  return model::failure(Code::unavailable, "events cannot be stored right now", problem_.empty() ? "" : ": ",
                        problem_);
}

void Durability::describe(Status& status) const {
  const Lock lock(mutex_);
  status.durable_event = event();
  status.checkpoints = checkpoints_;
  status.available = problem_.empty();
  status.problem = problem_;
  status.queue_depth += static_cast<std::int64_t>(rows_taken_);
  if (status.queue_depth == 0) return;
  // Rows carry no time of their own, but came after the take before theirs.
  status.commit_lag =
      std::chrono::ceil<Duration>(Steady::now() - (rows_taken_ > 0 ? take_before_ : last_take_));
}

void Durability::notice_stall() { notice_stall(Lock(mutex_)); }

void Durability::notice_stall(const Lock& lock) {
  if (!problem_.empty() || !working_since_ || Steady::now() - *working_since_ < stall_timeout_) return;
  set_problem(lock,
              model::text("the disk is stalled: it has not answered for ", stall_timeout_.count(), " ms"));
}

void Durability::set_problem(const Lock&, std::string problem) {
  const bool changes = problem.empty() != problem_.empty();
  problem_ = std::move(problem);
  troubled_.store(!problem_.empty(), std::memory_order_relaxed);
  if (!changes) return;
  progress_.notify_all();
  const Instant now = model::to_instant(clock_);
  reporter_.post(
      problem_.empty()
          ? Alert{AlertKind::storage_recovered, now, {}, "events are stored again, and trading goes on"}
          : Alert{AlertKind::storage_failed, now, {}, "trades are refused: " + problem_});
}

// Waiters look for a stall themselves, since the thread that usually does may be one of them.
template <class Done>
void Durability::wait(Lock& lock, const Done& done, Steady::time_point deadline) {
  const auto is_over = [&] { return done() || ended_; };
  while (!progress_.wait_until(lock, std::min(deadline, Steady::now() + Duration(20)), is_over)) {
    notice_stall(lock);
    if (Steady::now() >= deadline) return;
  }
}

Durability::Round Durability::hurry() { return hurry(Lock(mutex_)); }

Durability::Round Durability::hurry(const Lock&) {
  asked_ = taken_ + 1;
  demand_.notify_one();
  return asked_;
}

void Durability::wait_for_room(Round round) {
  Lock lock(mutex_);
  wait(lock, [&] { return taken_ >= round || !problem_.empty(); });
}

Result<void> Durability::flush() {
  Lock lock(mutex_);
  const Round round = hurry(lock);
  wait(lock, [&] { return stored_ >= round || !problem_.empty(); });
  if (stored_ < round && !problem_.empty()) return unavailable(lock);
  return {};
}

Result<void> Durability::wait_for_event(EventNumber wanted, Duration timeout) {
  if (event() >= wanted) return {};
  Lock lock(mutex_);
  hurry(lock);
  const Duration patience = std::clamp(timeout, Duration(0), Duration(model::limits::span));
  wait(
      lock, [&] { return event() >= wanted; }, Steady::now() + patience);
  if (event() >= wanted) return {};
  if (!problem_.empty()) return unavailable(lock);
  return model::refusal(Code::timed_out, "event ", wanted, " is not on disk after ", patience.count(), " ms");
}

void Durability::took(std::size_t rows, model::Time clock) {
  const Lock lock(mutex_);
  ++taken_;
  rows_taken_ = rows;
  clock_ = clock;
  take_before_ = std::exchange(last_take_, Steady::now());
  working_since_ = last_take_;
  progress_.notify_all();
}

void Durability::stored(EventNumber event, bool ends_checkpoint) {
  const Lock lock(mutex_);
  if (ends_checkpoint) ++checkpoints_;
  event_.store(event, std::memory_order_release);
  stored_ = taken_;
  rows_taken_ = 0;
  working_since_.reset();
  progress_.notify_all();
  set_problem(lock, {});
}

void Durability::failed(const Error& error) { set_problem(Lock(mutex_), error.message()); }

void Durability::begin_work() {
  const Lock lock(mutex_);
  working_since_ = Steady::now();
}

void Durability::end_work() {
  const Lock lock(mutex_);
  working_since_.reset();
}

bool Durability::is_hurried() const {
  const Lock lock(mutex_);
  return asked_ > taken_;
}

bool Durability::is_awaited() const {
  const Lock lock(mutex_);
  return asked_ >= taken_;
}

void Durability::rest_until(Steady::time_point time) {
  Lock lock(mutex_);
  demand_.wait_until(lock, time, [this] { return asked_ > taken_; });
}

void Durability::end() {
  const Lock lock(mutex_);
  ended_ = true;
  working_since_.reset();
  progress_.notify_all();
}

}  // namespace ducat::runtime
