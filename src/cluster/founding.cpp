// From whatever database a node has, or none, to one that the log continues.
#include "cluster/snapshots.hpp"
#include "runtime/own_file.hpp"
#include "store/failure.hpp"
#include "store/reader.hpp"
#include "system/files.hpp"
#include "system/ownership.hpp"

namespace ducat::cluster {
namespace {

template <class T>
T must(Result<T> result) {
  if (!result) throw store::Failure(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Turns a copy of a single server's database, or a new one, into a cluster's first state.
void write_first_state(const std::string& path, const std::shared_ptr<const model::Config>& file,
                       Roster roster, model::Time now) {
  const std::unique_ptr<store::Store> store = must(store::Store::open(path, {}));
  model::Engine engine({.journal = true});
  const model::Time settled = store->settled();
  engine.settle(settled);
  must(store->load(engine));
  if (!engine.config()) {
    if (!file) store::fail(Code::bad_database, "neither it nor the cluster holds an economy yet");
    engine.set_secret(runtime::draw_secret());
    must(engine.configure(file, now));
    engine.advance(now);
  }
  engine.log_out_everyone();
  model::Batch batch;
  engine.take_batch(batch);
  store::ClusterRows rows;
  roster.clock = runtime::LeapGuard(engine.now(), settled).state();
  write_roster(roster, rows);
  must(store->commit(batch, {}, rows));
}

void check_lineage(const Manifest& latest, std::uint64_t lineage, const std::string& realm) {
  if (latest.lineage == lineage) return;
  store::fail(Code::bad_database, "it holds another economy than the realm ", realm,
              ": move it aside to join");
}

void check_member(Streams& streams, const std::string& realm, const Roster& own) {
  const Manifest latest = must(streams.exist()) ? must(latest_snapshot(streams)) : Manifest{};
  if (latest.shelved == 0)
    store::fail(Code::bad_database, "it belongs to a cluster, but these servers have no realm ", realm);
  check_lineage(latest, own.lineage, realm);
}

void check_position(const Streams::Extent& log, const Roster& own) {
  // A leader that has just been elected may still be applying its log, so this can pass.
  if (own.position <= log.last) return;
  store::fail(Code::unavailable, "it has reached message ", own.position, ", but the stream ends at ",
              log.last, ": NATS has lost messages");
}

}  // namespace

Result<void> check_realm(Streams& streams, const std::string& realm, const std::string& database,
                         const Roster& own) {
  return store::guarded(database, [&] {
    check_member(streams, realm, own);
    check_position(must(streams.extent()), own);
  });
}

Result<void> prepare_database(Streams& streams, const Options& options,
                              const std::shared_ptr<const model::Config>& file, std::uint64_t founded) {
  return store::guarded(options.database_file, [&] {
    const std::string database = system::resolve_path(options.database_file);
    const system::Ownership ownership(database);
    const bool exists = system::size_of_file(database) > 0;
    const std::optional<Roster> own = exists ? must(roster_of(database)) : std::nullopt;
    // Before anything is created, so that a mistyped realm leaves no streams behind.
    if (own) check_member(streams, options.cluster.realm, *own);
    must(streams.create(options.cluster.replicas));
    Manifest latest = must(latest_snapshot(streams));
    const Streams::Extent log = must(streams.extent());

    if (!own && latest.shelved == 0) {
      const ScratchDatabase first(database);
      if (exists) must(must(store::Reader::open(database)).backup(first.path()));
      const Roster roster{
          .lineage = founded, .hash_interval = options.cluster.hash_interval.count(), .position = log.last};
      write_first_state(first.path(), file, roster, log.created);
      must(upload_snapshot(streams, first.path(), latest, [] { return true; }));
      latest = must(latest_snapshot(streams));
    }
    if (exists) check_lineage(latest, own ? own->lineage : founded, options.cluster.realm);
    if (own) check_position(log, *own);
    if (own && own->position + 1 >= log.first) return;
    ScratchDatabase fetched(database);
    must(download_snapshot(streams, latest, fetched.path()));
    must(fetched.replace(database));
  });
}

}  // namespace ducat::cluster
