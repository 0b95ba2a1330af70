// From whatever database a node has, or none, to one that the log continues.
#include "cluster/snapshots.hpp"
#include "store/failure.hpp"
#include "store/files.hpp"
#include "store/reader.hpp"

namespace ducat::cluster {
namespace {

template <class T>
T must(Result<T> result) {
  if (!result) throw store::Failure(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Turns a copy of a single server's database, or a new one, into a cluster's first state.
void write_first_state(const std::string& path, const std::shared_ptr<const model::Config>& file,
                       const Roster& roster, model::Time now) {
  const std::unique_ptr<store::Store> store = must(store::Store::open(path, {}));
  model::Engine engine({.journal = true});
  must(store->load(engine));
  if (!engine.config()) {
    if (!file) store::fail(Code::bad_database, "neither it nor the cluster holds an economy yet");
    must(engine.configure(file, now));
    engine.advance(now);
  }
  engine.log_out_everyone();
  model::Batch batch;
  engine.take_batch(batch);
  store::ClusterRows rows;
  write_roster(roster, rows);
  must(store->commit(batch, {}, rows));
}

}  // namespace

Result<void> prepare_database(Streams& streams, const Options& options,
                              const std::shared_ptr<const model::Config>& file, std::uint64_t founded) {
  return store::guarded(options.database_file, [&] {
    const std::string database = store::resolve_path(options.database_file);
    const store::Ownership ownership(database);
    const bool exists = store::size_of_file(database) > 0;
    const std::optional<Roster> own = exists ? must(roster_of(database)) : std::nullopt;
    const auto refuse_realm = [&] {
      store::fail(Code::bad_database, "it belongs to a cluster, but these servers have no realm ",
                  options.cluster.realm);
    };
    // Before anything is created, so that a mistyped realm leaves no streams behind.
    if (own && !must(streams.exist())) refuse_realm();
    must(streams.create(options.cluster.replicas));
    Manifest latest = must(latest_snapshot(streams));
    const Streams::Extent log = must(streams.extent());

    if (latest.shelved == 0) {
      if (own) refuse_realm();
      const ScratchDatabase first(database);
      if (exists) must(must(store::Reader::open(database)).backup(first.path()));
      const Roster roster{
          .lineage = founded, .hash_interval = options.cluster.hash_interval.count(), .position = log.last};
      write_first_state(first.path(), file, roster, log.created);
      must(upload_snapshot(streams, first.path(), latest, [] { return true; }));
      latest = must(latest_snapshot(streams));
    }
    if (exists && latest.lineage != (own ? own->lineage : founded)) {
      store::fail(Code::bad_database, "it holds another economy than the realm ", options.cluster.realm,
                  ": move it aside to join");
    }
    // A leader that has just been elected may still be applying its log, so this can pass.
    if (own && own->position > log.last) {
      store::fail(Code::unavailable, "it has reached message ", own->position, ", but the stream ends at ",
                  log.last, ": NATS has lost messages");
    }
    if (own && own->position + 1 >= log.first) return;
    ScratchDatabase fetched(database);
    must(download_snapshot(streams, latest, fetched.path()));
    must(fetched.replace(database));
  });
}

}  // namespace ducat::cluster
