#include "store/store.hpp"

#include <tuple>

#include "model/base/bytes.hpp"
#include "store/alert_rows.hpp"
#include "store/configs.hpp"
#include "store/journal_rows.hpp"
#include "store/money_rows.hpp"
#include "store/names.hpp"
#include "store/pruner.hpp"
#include "store/restore.hpp"
#include "store/rollups.hpp"
#include "store/schema.hpp"
#include "store/wal_keeper.hpp"
#include "system/files.hpp"
#include "system/ownership.hpp"

namespace ducat::store {
namespace {

constexpr std::chrono::seconds time_between_wipes{1};

// The schema is made before the switch to WAL, so that the main file alone shows whose it is.
// secure_delete = FAST zeroes what is deleted from a page that is written anyway.
void prepare_for_writing(Connection& db, WalKeeper& wal) {
  if (sqlite3_db_readonly(db.handle(), "main") != 0) {
    fail(Code::permission_denied, "this user may not write the database");
  }
  db.execute("PRAGMA page_size = 8192; PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST");
  migrate(db);
  wal.start();
  db.execute("PRAGMA journal_size_limit = 33554432; PRAGMA cache_size = -8192; PRAGMA temp_store = MEMORY");
}

Connection connect_as_owner(const std::string& resolved_path, const std::string& vfs) {
  system::create_private_file(resolved_path);
  return {resolved_path, Access::write, vfs};
}

/// Enough of a commit's arguments to know them again.
using CommitSign = std::tuple<std::int64_t, EventNumber, model::Time, std::size_t, std::int64_t>;

CommitSign sign_of(std::int64_t number, const model::Batch& batch,
                   std::span<const model::CheckpointPart> checkpoint) {
  return {number, batch.last_event, batch.clock, batch.rows(),
          checkpoint.empty() ? -1 : std::int64_t{checkpoint.back().index}};
}

}  // namespace

struct Store::Parts {
  enum class Load : std::uint8_t { none, open, failed };

  Parts(std::string given_path, const std::string& resolved_path, const std::string& vfs)
      : path(std::move(given_path)), ownership(resolved_path), db(connect_as_owner(resolved_path, vfs)) {}

  Retention retention() const { return config ? config->settings.retention : std::nullopt; }

  void reload() {
    head = read_head(db);
    checkpoints.reload(db);
    rollups.reset(head);
    pruner.reset(head);
  }

  /// SQLite may have undone any amount of it.
  void refuse_failed_load() const {
    if (load == Load::failed) fail(Code::io_error, "an earlier write of this load failed");
  }

  /// With the WAL's index alone gone, another program makes a new one and may add to the WAL unseen.
  bool empty_wal(bool wait_for_readers) noexcept {
    return !ownership.has_lost_only_index() && wal.empty(wait_for_readers);
  }

  /// SQLite would go on committing to a file that the next owner cannot find.
  void refuse_lost_file() {
    const std::optional<std::string> lost = ownership.lost_file();
    if (!lost) return;
    empty_wal(false);  // so that the main file, wherever it is, has every acknowledged event
    fail(Code::io_error, *lost, " was deleted, moved or replaced while in use: put it back, or restart");
  }

  /// Runs `work` in a transaction. A failure leaves its outcome unknown, so the next one first reads again
  /// all that is kept in memory.
  template <class Work>
  Result<void> write(const Work& work) {
    return guarded(path, [&] {
      refuse_failed_load();
      refuse_lost_file();
      const bool loading = load == Load::open;
      if (loading) load = Load::failed;
      const bool was_stale = std::exchange(stale, true);
      const auto change = [&] {
        if (was_stale) reload();
        work();
        write_head(db, head);
      };
      loading ? change() : wal.commit(change);
      if (loading) load = Load::open;
      stale = false;
      accepted = true;
    });
  }

  void append(const model::Batch& batch) {
    write_names(db, head, batch);
    const model::Config* before = config.get();
    for (const model::ConfigRow& row : batch.configs) {
      write_config(db, head, row, std::exchange(before, row.config.get()));
      head.config_event = row.event;
    }
    write_rows(db, head, batch);
    write_money(db, batch);
    write_alerts(db, batch.alerts);
    if (erase_forgotten(db, head, batch)) names_linger = true;
    const EventNumber previous = head.last_event;
    head.last_event = std::max(previous, batch.last_event);
    if (head.last_event > 0) head.clock = previous == 0 ? batch.clock : std::max(head.clock, batch.clock);
    if (head.last_event > 0) head.settled = std::max(head.settled, std::min(batch.settled, head.clock));
    head.clock_state.clear();
    if (batch.clock_state && batch.clock_state->goal >= head.clock) {
      model::clock_fields(*batch.clock_state,
                          [&](const auto&... fields) { model::ByteWriter(head.clock_state).put(fields...); });
    }
    rollups.follow(db, head, batch, previous);
  }

  /// An erased name stays in the WAL's older pages, and in the main file until the WAL is moved into it.
  void wipe_lingering_names() {
    const auto now = std::chrono::steady_clock::now();
    if (!names_linger || !accepted || load != Load::none || now < next_wipe) return;
    names_linger = !empty_wal(false);
    next_wipe = now + time_between_wipes;
  }

  bool has_upkeep() const {
    return stale || rollups.has_work(head, false) || checkpoints.next_base(head, retention()) != nullptr ||
           pruner.has_rows() || checkpoints.useless(head, retention()) != nullptr;
  }

  void do_upkeep() {
    const Checkpoint* const base = checkpoints.next_base(head, retention());
    if (checkpoints.useless(head, retention()) != nullptr) {
      checkpoints.drop_some(db, head, retention());
    } else if (base != nullptr && base->event <= head.rolled_event) {
      pruner.adopt_some(db, head, checkpoints, *base);
    } else if (rollups.has_work(head, base != nullptr)) {
      rollups.work(db, head, base != nullptr);
    } else if (pruner.has_rows()) {
      pruner.delete_some(db, head);
    }
  }

  std::string path;
  system::Ownership ownership;
  Connection db;
  SoleWriter writer{db, ownership};
  WalKeeper wal{db, writer};
  Head head;
  CheckpointKeeper checkpoints;
  Rollups rollups;
  Pruner pruner;
  std::shared_ptr<const model::Config> config;  ///< the one in force, once it is loaded or committed
  std::optional<CommitSign> failed_commit;
  Load load = Load::none;
  std::chrono::steady_clock::time_point next_wipe;
  bool names_linger = true;  ///< the last owner may have been killed before it could wipe them
  bool stale = false;
  bool accepted = false;  ///< the contents have been read or written without finding damage
};

Store::Store(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

// The emptied WAL stays, because a user who may not create it can only read beside one.
Store::~Store() {
  parts_->db.roll_back();
  if (parts_->accepted) parts_->empty_wal(true);
}

Result<std::unique_ptr<Store>> Store::open(const std::string& path, const Options& options) {
  return guarded(path, [&] {
    const std::string resolved = system::resolve_path(path);
    if (!options.create) refuse_missing(resolved);
    refuse_foreign(resolved, options.vfs);
    auto parts = std::make_unique<Parts>(path, resolved, options.vfs);
    prepare_for_writing(parts->db, parts->wal);
    read_head(parts->db);  // the first read opens the WAL
    parts->ownership.note_files();
    parts->writer.start();
    parts->reload();
    return std::unique_ptr<Store>(new Store(std::move(parts)));
  });
}

Result<void> Store::load(model::Engine& engine) {
  Parts& parts = *parts_;
  return guarded(parts.path, [&] {
    std::optional<Transaction> snapshot;
    if (parts.load == Parts::Load::none) snapshot.emplace(parts.db, Access::read);
    const Restored restored = restore_latest(parts.db, read_head(parts.db), engine, true);
    if (!restored.damaged.empty()) parts.checkpoints.distrust();
    parts.checkpoints.count_rows(restored.tail_rows);
    parts.config = engine.config();
    parts.accepted = true;
  });
}

Result<ClusterRows> Store::cluster_rows() {
  return guarded(parts_->path, [&] { return read_cluster_rows(parts_->db); });
}

Result<std::vector<model::AlertRow>> Store::latest_alerts(model::Span within) {
  return guarded(parts_->path, [&] { return read_latest_alerts(parts_->db, parts_->head.clock - within); });
}

Result<void> Store::commit(const model::Batch& batch, const model::CheckpointPart* part) {
  return commit(batch, std::span(part, part == nullptr ? 0 : 1));
}

Result<void> Store::commit(const model::Batch& batch, std::span<const model::CheckpointPart> checkpoint,
                           const ClusterRows& cluster) {
  Parts& parts = *parts_;
  Result<void> result = parts.write([&] {
    if (parts.failed_commit == sign_of(parts.head.commits, batch, checkpoint)) return;  // it had gone through
    parts.failed_commit = sign_of(++parts.head.commits, batch, checkpoint);
    parts.append(batch);
    write_cluster_rows(parts.db, cluster);
    parts.checkpoints.count_rows(static_cast<std::int64_t>(batch.rows()));
    for (const model::CheckpointPart& part : checkpoint) {
      if (part.event > parts.head.last_event) fail(Code::internal, "a checkpoint is ahead of the journal");
      parts.head.clock = std::max(parts.head.clock, part.clock);
      parts.checkpoints.store(parts.db, part);
    }
  });
  if (!result) return result;
  parts.failed_commit.reset();
  if (!batch.configs.empty()) parts.config = batch.configs.back().config;
  return result;
}

Result<void> Store::begin_load() {
  Parts& parts = *parts_;
  return guarded(parts.path, [&] {
    if (parts.load != Parts::Load::none) fail(Code::internal, "a load has already begun");
    parts.wal.commit([] {});  // a load's own commit leaves no room to mark the main file
    parts.db.run("BEGIN IMMEDIATE");
    parts.load = Parts::Load::failed;
    parts.writer.check();
    parts.load = Parts::Load::open;
  });
}

Result<void> Store::end_load() {
  Parts& parts = *parts_;
  return guarded(parts.path, [&] {
    if (parts.load == Parts::Load::none) fail(Code::internal, "no load has begun");
    parts.refuse_failed_load();
    parts.load = Parts::Load::failed;
    parts.db.run("COMMIT");
    parts.load = Parts::Load::none;
  });
}

CheckpointNeed Store::checkpoint_need(bool closing) const {
  return parts_->checkpoints.need(parts_->head, parts_->retention(), closing);
}

model::LogPosition Store::stored_log_end() const {
  return parts_->checkpoints.stored_log_end(parts_->head, parts_->retention());
}

Result<bool> Store::maintain() {
  Parts& parts = *parts_;
  parts.wipe_lingering_names();
  if (!parts.has_upkeep()) return false;
  const Result<void> result = parts.write([&] { parts.do_upkeep(); });
  if (!result) return result.error();
  return parts.has_upkeep();
}

Result<void> Store::finish() {
  Parts& parts = *parts_;
  while (parts.stale || parts.rollups.has_work(parts.head, true)) {
    Result<void> result = parts.write([&] { parts.rollups.work(parts.db, parts.head, true); });
    if (!result) return result;
  }
  return {};
}

model::Time Store::settled() const { return parts_->head.settled; }

std::optional<model::ClockState> Store::clock_state() const {
  model::ByteReader in(parts_->head.clock_state);
  model::ClockState clock;
  model::clock_fields(clock, [&in](auto&... fields) { in.get(fields...); });
  return in.sound() ? std::optional(clock) : std::nullopt;
}

Result<std::optional<model::ConfigSource>> Store::own_file(const model::ConfigSource& now) {
  return guarded(parts_->path, [&] { return read_own_file(parts_->db, parts_->head, now); });
}

Result<void> Store::set_own_file(const model::ConfigSource& source) {
  return parts_->write([&] { write_own_file(parts_->db, source); });
}

}  // namespace ducat::store
