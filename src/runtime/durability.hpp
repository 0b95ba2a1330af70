// What the store's thread and everyone else know of each other: what is on disk, and whether the disk is
// well.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>

#include <ducat/operations.hpp>

#include "model/base/basics.hpp"
#include "runtime/reporter.hpp"
#include "runtime/threads.hpp"

namespace ducat::runtime {

/// Any thread may call anything, also with the writer's lock if the call does not wait.
class Durability {
 public:
  /// The store's thread works in rounds, numbered from 1. Each takes all rows that wait, and commits them.
  using Round = std::uint64_t;

  Durability(Reporter& reporter, Duration stall_timeout)
      : reporter_(reporter), stall_timeout_(stall_timeout) {}

  EventNumber event() const noexcept { return event_.load(std::memory_order_acquire); }
  bool is_troubled() const noexcept { return troubled_.load(std::memory_order_relaxed); }
  Error unavailable() const;
  /// Adds what it knows to a status whose `queue_depth` counts the rows that no round has taken.
  void describe(Status& status) const;
  void notice_stall();

  /// Asks for a round at once, and returns its number.
  Round hurry();
  /// Until that round has taken its rows, or there is trouble.
  void wait_for_room(Round round);
  Result<void> flush();
  Result<void> wait_for_event(EventNumber wanted, Duration timeout);

  // For the store's thread.

  /// With the writer's lock, so that whoever asks for a round after an event gets one that has it.
  void took(std::size_t rows, model::Time clock);
  void stored(EventNumber event, bool ends_checkpoint);
  void failed(const Error& error);
  /// Around other disk work, which may stall too.
  void begin_work();
  void end_work();
  bool is_hurried() const;
  /// Whether a `flush` or a caller waits for this round.
  bool is_awaited() const;
  void rest_until(Steady::time_point time);
  /// There will be no more rounds.
  void end();

 private:
  using Lock = std::unique_lock<std::mutex>;

  Round hurry(const Lock&);
  Error unavailable(const Lock&) const;
  void notice_stall(const Lock&);
  void set_problem(const Lock&, std::string problem);
  template <class Done>
  void wait(Lock& lock, const Done& done, Steady::time_point deadline = Steady::time_point::max());

  std::atomic<bool> troubled_{false};
  std::atomic<EventNumber> event_{0};
  Reporter& reporter_;
  Duration stall_timeout_;

  mutable std::mutex mutex_;
  std::condition_variable progress_;
  std::condition_variable demand_;
  Round asked_ = 0;
  Round taken_ = 0;
  Round stored_ = 0;
  std::int64_t checkpoints_ = 0;
  bool ended_ = false;
  std::string problem_;
  std::optional<Steady::time_point> working_since_;
  std::size_t rows_taken_ = 0;  ///< and not yet stored
  Steady::time_point last_take_ = Steady::now();
  Steady::time_point take_before_ = last_take_;
  model::Time clock_ = 0;
};

}  // namespace ducat::runtime
