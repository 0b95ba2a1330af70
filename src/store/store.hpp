// The owner's side of a database: the one connection that writes.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "model/engine/engine.hpp"
#include "store/cluster_rows.hpp"

namespace ducat::store {

enum class CheckpointNeed : std::uint8_t { none, changes, full };

/// One thread uses a Store at a time.
class Store {
 public:
  struct Options {
    bool create = true;
    std::string vfs;
  };

  /// Takes ownership of the file. One that is in use, damaged, foreign or newer is refused and left
  /// untouched.
  static Result<std::unique_ptr<Store>> open(const std::string& path, const Options& options);
  ~Store();

  /// Restores a new engine to the stored clock. It stays without a configuration if the database is new.
  Result<void> load(model::Engine& engine);

  /// Stores a batch, its clock and maybe a part of a checkpoint, all or nothing, and syncs. The batch must
  /// reach at least to the part's event. After a failure, call it again with the same arguments: they are
  /// stored once even if the failed call had in fact gone through.
  Result<void> commit(const model::Batch& batch, const model::CheckpointPart* part = nullptr);
  /// The same with any number of parts, in order, and with a cluster node's place in its stream.
  Result<void> commit(const model::Batch& batch, std::span<const model::CheckpointPart> checkpoint,
                      const ClusterRows& cluster = {});
  Result<ClusterRows> cluster_rows();
  /// The latest of each kind and subject, that long before the stored clock at most, without their words.
  Result<std::vector<model::AlertRow>> latest_alerts(model::Span within);

  /// Makes all commits up to `end_load` one transaction, which is dropped if the Store is destroyed first.
  Result<void> begin_load();
  Result<void> end_load();

  /// Whether to begin a checkpoint now. `closing` asks for one if anything at all has happened since the
  /// last.
  CheckpointNeed checkpoint_need(bool closing) const;
  /// For Engine::begin_checkpoint.
  model::LogPosition stored_log_end() const;

  /// Does one short slice of upkeep, such as roll-ups and pruning. Returns whether more is waiting.
  Result<bool> maintain();
  /// Writes out the roll-ups that are held in memory. Skipping this loses nothing.
  Result<void> finish();

  /// As Engine::settle was last told.
  model::Time settled() const;
  /// None unless the latest batch had one.
  std::optional<model::ClockState> clock_state() const;
  /// The server's own economy file, as it was last opened or applied. `now` is the file as it is.
  Result<std::optional<model::ConfigSource>> own_file(const model::ConfigSource& now);
  Result<void> set_own_file(const model::ConfigSource& source);

 private:
  struct Parts;
  explicit Store(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace ducat::store
