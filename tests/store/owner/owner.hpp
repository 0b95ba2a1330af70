// An engine and its store on one thread, so that a test decides when each step happens.
#pragma once

#include <doctest/doctest.h>

#include <stdexcept>

#include "store/reader.hpp"
#include "store/store.hpp"
#include "support/scratch.hpp"

namespace ducat::test {

/// The value. A failure ends the test with its message.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message());
  return std::move(result).value();
}

std::shared_ptr<const model::Config> config_of(const std::string& toml);
store::Reader reader_of(const std::string& path);
std::vector<store::Event> events_of(const std::string& path, const store::EventFilter& filter = {});
/// What `verify` finds, one a line. Empty for a sound database.
std::string problems_of(const std::string& path);

/// Destroying it without `close` leaves out all that closing would store.
struct Owner {
  /// A new database takes `toml` as its economy.
  explicit Owner(const std::string& path, const std::string& toml = {}, const std::string& vfs = {});

  Receipt run(const model::Command& command) { return must(engine.run(command)); }
  /// Events as JSON, one a line.
  void play(const std::string& lines);
  void commit(const model::CheckpointPart* part = nullptr);
  /// In parts of about `budget` records, with a call of `between` after each.
  void checkpoint(bool full, std::size_t budget = 1000, const std::function<void()>& between = {});
  /// Commits, and does all the checkpoints and upkeep that the store asks for.
  void keep_up(bool closing = false);
  void close();

  model::Engine engine{{.journal = true}};
  std::unique_ptr<store::Store> store;
};

/// A fixture: the name of a database that does not exist yet.
struct Place {
  Scratch scratch;
  std::string path = scratch.path("economy.db");
};

}  // namespace ducat::test
