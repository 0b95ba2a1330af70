// One open economy: the engine, and the three ways in which calls reach it.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include <ducat/ducat.hpp>

#include "runtime/admin.hpp"
#include "runtime/cluster_link.hpp"
#include "runtime/completions.hpp"
#include "runtime/economy_alerts.hpp"
#include "runtime/guarded.hpp"
#include "runtime/handles.hpp"
#include "runtime/leap_guard.hpp"
#include "runtime/loop.hpp"
#include "runtime/offer_book.hpp"
#include "runtime/read_gate.hpp"
#include "runtime/recorder.hpp"
#include "system/channel.hpp"
#include "system/forks.hpp"

namespace ducat::runtime {

/// Any thread may call anything. In a forked child it is closed, and its locks may be held for ever, so look
/// at `closed_` before taking one.
class Core {
 public:
  enum class Role : std::uint8_t {
    server,
    caretaker,  ///< of a stopped database: it leaves the clock and who is online as they were
  };

  static Result<std::shared_ptr<Core>> open(Options options, Role role);
  Result<void> close();

  const Handles& handles() const { return handles_; }
  bool is_closed() const { return closed_; }
  /// Says why it is.
  [[gnu::cold]] Error closed_error() const;

  /// Runs `work(engine)` with no lock. It may make only the engine's reader calls.
  template <class Work>
  auto read(const Work& work) noexcept {
    const ReadGate::Visit visit(gate_);
    return guarded([&]() -> decltype(work(std::as_const(engine_))) {
      if (closed_.load(std::memory_order_acquire)) [[unlikely]]
        return closed_error();
      return work(std::as_const(engine_));
    });
  }

  /// The same for work that gives a Price, with no Result on the way.
  template <class Work>
  Price read_price(const Work& work) noexcept {
    const ReadGate::Visit visit(gate_);
    return closed_.load(std::memory_order_acquire) ? Price{Code::closed} : work(std::as_const(engine_));
  }

  /// Runs `work(engine)` with the writer's lock. It must record no event.
  template <class Work>
  auto inspect(const Work& work) noexcept {
    return guarded([&]() -> decltype(work(engine_)) {
      if (closed_.load(std::memory_order_relaxed)) return closed_error();
      const std::lock_guard lock(lock_);
      if (closed_.load(std::memory_order_relaxed)) return closed_error();
      return work(engine_);
    });
  }

  /// The same for work that records an event, once the queue has room for it. An `order_id` that the engine
  /// knows is let through at any time: its retry records nothing, and must not hear that nothing happened.
  template <class Work>
  auto record(const Work& work, std::string_view order_id = {}) noexcept {
    auto result = guarded([&]() -> decltype(work(engine_)) {
      if (closed_.load(std::memory_order_relaxed)) [[unlikely]]
        return closed_error();
      std::unique_lock lock(lock_);
      if (!may_record()) [[unlikely]] {
        if (const Result<void> admitted = admit(lock, order_id); !admitted) return admitted.error();
      }
      return work(engine_);
    });
    if (!result) [[unlikely]]
      count_refusal(result.code());
    return result;
  }

  /// If so, only the stream may `record`: callers use the four below.
  bool in_cluster() const { return cluster_ != nullptr; }
  // requests.cpp
  Result<Receipt> run(const model::Command& command) noexcept;
  Result<Receipt> run_in_cluster(const Request& request) noexcept;
  /// In order, and in a cluster without a round trip for each. The total is how many recorded an event.
  Result<Receipt> run_all(std::span<const model::Command> commands);
  /// As ClusterLink::submit.
  void submit_to_cluster(const Request& request, OnReceipt done);
  Completions& completions() { return completions_; }

  /// Only within `inspect` or `record`.
  OfferBook& offers() { return offers_; }

  // ticking.cpp
  Result<void> tick(Instant now) noexcept;
  Result<void> tick() noexcept;
  Instant now() noexcept;

  // steering.cpp
  /// Any command, at the economy's own time. `dry_run` is for a config.
  Result<AdminReply> carry_out(model::Command command, bool dry_run = false) noexcept;
  Result<AdminReply> import_players(const std::vector<ImportedPlayer>& players,
                                    const Reason& reason) noexcept;
  /// Holds back a good reply until its events are on disk.
  Result<AdminReply> once_durable(Result<AdminReply> reply);

  // core.cpp
  Result<void> flush() noexcept;
  Result<void> wait_durable(EventNumber event, Duration timeout) noexcept;
  EventNumber durable_event() noexcept;

  // metrics.cpp
  Result<Status> status() noexcept;
  Result<std::string> metrics() noexcept;

 private:
  struct TickTimes {
    std::int64_t count = 0;
    Steady::duration total{0};
    Steady::duration longest{0};
  };

  Core(Options options, Role role);
  ~Core();
  static void destroy(Core* core) noexcept;
  void close_in_child() noexcept;

  // opening.cpp
  Result<void> start();
  Result<void> load();
  Result<void> resume(const std::shared_ptr<const model::Config>& file, model::Time now);
  void start_threads();
  // joining.cpp
  Result<void> join_cluster(const std::shared_ptr<const model::Config>& file);

  bool may_record() const {
    return !closed_.load(std::memory_order_relaxed) && (!recorder_ || recorder_->has_room());
  }
  Result<void> admit(std::unique_lock<WriterLock>& lock, std::string_view order_id);
  void count_refusal(Code code) { ++refusals_[static_cast<std::size_t>(code)]; }
  void do_chores() noexcept;
  void free_retired();
  void report() noexcept;

  Result<model::Time> read_clock() const noexcept;
  void follow_clock(model::Time reading, std::vector<Alert>& alerts, bool is_first = false);
  Result<void> catch_up() noexcept;

  Result<AdminReply> apply(const model::Command& command, bool dry_run);
  Result<AdminReply> apply_in_turns(const model::Command& command, bool dry_run);
  Result<Receipt> confirm_leap(model::Command command);
  Status status_of(const model::Engine& engine) const;

  // Quotes read these, so nothing that a trade writes may share their cache line.
  alignas(64) model::Engine engine_;
  Handles handles_;
  std::atomic<bool> closed_{false};
  std::unique_ptr<ClusterLink> cluster_;  ///< null outside a cluster
  ReadGate gate_;

  WriterLock lock_;
  // Under that lock.
  OfferBook offers_;
  LeapGuard leap_;
  bool clock_is_held_ = false;  ///< while a file is applied
  EconomyAlerts economy_alerts_;
  TickTimes ticks_;
  EventNumber final_event_ = 0;  ///< once closed

  std::atomic<model::Time> final_time_{0};
  std::array<std::atomic<std::int64_t>, model::code_count> refusals_{};
  std::mutex applying_;
  std::recursive_mutex closing_;
  model::Retired retired_;  ///< the loop's

  const std::shared_ptr<const void> texts_ = engine_.texts();  ///< wares point into them, even after `close`
  Options options_;  ///< it does not change once the economy is open
  const Role role_;
  Reporter reporter_;
  Loop loop_;
  Completions completions_{loop_, reporter_};
  std::unique_ptr<Recorder> recorder_;  ///< null without a database
  std::unique_ptr<system::ChannelServer> channel_;
  system::OnFork inherited_{[this] { close_in_child(); }};
};

/// An import as the engine takes it.
model::Command import_command(const ImportedPlayer& player);

}  // namespace ducat::runtime
