// The store's thread: it takes the engine's rows in batches and commits them, with checkpoints and upkeep.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <thread>

#include "runtime/durability.hpp"
#include "runtime/leap_guard.hpp"
#include "runtime/outliers.hpp"
#include "runtime/writer_lock.hpp"
#include "store/store.hpp"

namespace ducat::runtime {

class Recorder {
 public:
  struct Links {
    model::Engine& engine;
    const LeapGuard& clock;
    WriterLock& lock;
    Reporter& reporter;
    const Options& options;
    std::function<void()> on_stored;  ///< called on the store's thread when more events are durable
    /// In a cluster: adds what has changed since the last batch, with the lock under which this one is taken.
    std::function<void(store::ClusterRows&)> take_cluster_rows;
  };

  Recorder(std::unique_ptr<store::Store> store, Links links);
  ~Recorder();

  /// Before `start`: stores what the engine has so far, on the calling thread.
  Result<void> store_now();
  store::Store& store() { return *store_; }
  void start();
  /// Stores what is left and a checkpoint, and gives up the database. Nothing may be recorded any more.
  Result<void> close();

  // With the writer's lock.

  /// If so, an event may be recorded with no more ado.
  bool has_room() const { return links_.engine.pending_rows() < room_ && !durability_.is_troubled(); }
  /// Otherwise: either makes room, or lets go of the lock to wait for some. Ask again afterwards.
  Result<void> seek_room(std::unique_lock<WriterLock>& lock);

  Durability& durability() { return durability_; }

 private:
  void run();
  Result<void> work();
  Result<void> round(bool closing);
  void take(bool closing);
  void add_alerts();
  void keep_up(Steady::time_point until);
  Result<void> finish();

  Links links_;
  /// Half of the queue may be in a commit while the other half fills.
  std::size_t batch_limit_;
  std::size_t room_ = 0;  ///< under the writer's lock: at this many rows, a caller must call `seek_room`
  Durability durability_;
  std::atomic<bool> closing_{false};

  // Only the store's thread uses these while it runs.
  alignas(64) std::unique_ptr<store::Store> store_;
  model::Batch batch_;
  Outliers outliers_{links_.engine, links_.lock};
  std::array<model::CheckpointPart, 64> parts_;
  std::size_t held_parts_ = 0;
  store::ClusterRows cluster_rows_;  ///< they wait for the next commit, since the stream can give them again
  bool holds_batch_ = false;         ///< taken and not yet stored
  bool checkpointing_ = false;
  bool periods_wait_ = false;
  bool began_last_checkpoint_ = false;
  bool upkeep_failed_ = false;
  model::Time stored_clock_ = model::long_ago;
  Steady::time_point clock_due_;
  Steady::time_point upkeep_due_;
  Result<void> ending_;
  std::thread thread_;
};

}  // namespace ducat::runtime
