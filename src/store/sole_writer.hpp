// Noticing that something else has written to the owner's database, whatever became of the locks.
#pragma once

#include <optional>

#include "store/sqlite.hpp"
#include "system/ownership.hpp"

namespace ducat::store {

/// All of an owner's writes go through it. Once it has found a second writer it refuses them for good, since
/// the economy in memory no longer continues the file.
class SoleWriter {
 public:
  SoleWriter(Connection& db, const system::Ownership& files) : db_(db), files_(files) {}

  /// Takes the database as it is now for the owner's own. Call it before reading anything.
  void start();
  /// Within a write transaction, which keeps others out until it ends.
  void check();

  template <class Work>
  void transact(const Work& work) {
    refuse_if_overtaken();
    try {
      Transaction transaction(db_, Access::write);
      check();
      work();
      transaction.commit();
    } catch (const Failure& failure) {
      // Whoever holds the lock may be about to commit.
      if (failure.code() != Code::database_in_use) note_version_after_failure();
      throw;
    } catch (...) {
      note_version_after_failure();
      throw;
    }
  }

  /// Runs `work`, which moves pages from the WAL into the main file, and returns whether it succeeded.
  template <class Work>
  bool write_main_file(const Work& work) {
    check_main_file();
    if (is_overtaken_) return false;
    const bool succeeded = work();
    main_file_ = files_.stamp();
    return succeeded;
  }

 private:
  void check_main_file();
  void refuse_if_overtaken() const;
  void note_version_after_failure() noexcept;

  Connection& db_;
  const system::Ownership& files_;
  std::optional<std::int64_t> version_;         ///< shows commits through the WAL
  std::optional<system::FileStamp> main_file_;  ///< shows writes past it, as by `cp` or under another name
  bool is_overtaken_ = false;
};

}  // namespace ducat::store
