// A snapshot is a node's backup, in chunks, and a manifest that is written last.
#pragma once

#include <functional>

#include "cluster/streams.hpp"

namespace ducat::cluster {

struct Manifest {
  std::uint64_t lineage = 0;
  Position position = 0;       ///< in the log
  std::int64_t log_bytes = 0;  ///< Roster::bytes there
  std::uint64_t id = 0;
  std::int64_t chunks = 0;
  std::int64_t bytes = 0;
  std::uint32_t checksum = 0;
  Position shelved = 0;  ///< the manifest's own place; 0: the cluster has not been founded
};

/// A database that is removed with its side files, both before and after its use.
class ScratchDatabase {
 public:
  explicit ScratchDatabase(const std::string& beside);
  ScratchDatabase(const ScratchDatabase&) = delete;
  ScratchDatabase& operator=(const ScratchDatabase&) = delete;
  ~ScratchDatabase();

  const std::string& path() const { return path_; }
  /// Takes the place of a database that nobody has open.
  Result<void> replace(const std::string& database);

 private:
  std::string path_;
};

std::uint64_t random_number();
/// None if the database is in no cluster.
Result<std::optional<Roster>> roster_of(const std::string& database);

/// A cluster of another protocol is refused.
Result<Manifest> latest_snapshot(Streams& streams);
/// Makes a closed database the latest snapshot, if `previous` still is, and drops those before it.
Result<void> upload_snapshot(Streams& streams, const std::string& database, const Manifest& previous,
                             const std::function<bool()>& goes_on);
Result<void> download_snapshot(Streams& streams, const Manifest& manifest, const std::string& path);

/// Whether the log goes on from a node's database, as `prepare_database` checks it. It changes nothing.
Result<void> check_realm(Streams& streams, const std::string& realm, const std::string& database,
                         const Roster& own);
/// Leaves the options' database as one that the log continues. `founded` outlives failed attempts: it is the
/// lineage that this process gives to a cluster that it founds.
Result<void> prepare_database(Streams& streams, const Options& options,
                              const std::shared_ptr<const model::Config>& file, std::uint64_t founded);

}  // namespace ducat::cluster
