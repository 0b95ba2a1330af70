// Stores what an engine does in one transaction, without threads and in bounded memory.
#pragma once

#include <memory>
#include <string>

#include "store/store.hpp"

namespace ducat::cli {

/// Nothing is kept unless `finish` returns.
class Recorder {
 public:
  /// Takes ownership of the database, creating it if need be, and restores a new journaling engine from it.
  Recorder(const std::string& path, model::Engine& engine);

  /// Call it after each event.
  void keep_up();
  void finish();

 private:
  void commit(const model::CheckpointPart* part = nullptr);
  void drain(bool closing);

  model::Engine& engine_;
  std::unique_ptr<store::Store> store_;
  model::Batch batch_;
};

}  // namespace ducat::cli
