#include <algorithm>

#include "store/journal_rows.hpp"
#include "store/names.hpp"
#include "store/read/timeline.hpp"
#include "store/reader.hpp"
#include "store/restore.hpp"

namespace ducat::store {
namespace {

class Verifier {
 public:
  Verifier(Source& source, const Progress& progress) : source_(source), progress_(progress) {}

  Verdict run() {
    check([this] { check_file(); });
    bool started = false;
    check([&] { started = start(); });
    if (started) check([this] { rebuild(); });
    return std::move(verdict_);
  }

 private:
  template <class Work>
  void check(const Work& work) {
    report(damage_in(work));
  }

  void report(const std::string& problem) {
    std::vector<std::string>& problems = verdict_.problems;
    if (!problem.empty() && std::find(problems.begin(), problems.end(), problem) == problems.end()) {
      problems.push_back(problem);
    }
  }

  void check_file() {
    Query row = source_.refreshed_db().query("PRAGMA integrity_check(20)");
    while (row.next()) {
      if (row.bytes(0) != "ok") report(model::text("SQLite finds damage: ", row.bytes(0)));
    }
  }

  void count_events(Connection& db) {
    Query row = db.query(
        "SELECT count(*), min(event), max(event) FROM ("
        "SELECT id >> 11 AS event FROM trade_rows WHERE id >= (?1 + 1) * 2048 AND id & 2047 = 0 UNION ALL "
        "SELECT event FROM event_rows WHERE event > ?1 AND part = 0)",
        head_.base_event);
    row.next();
    verdict_.events = row.integer(0);
    verdict_.first_event = row.integer(1);
    verdict_.last_event = head_.last_event;
    if (row.integer(2) > head_.last_event)
      report(model::text("event ", row.integer(2), " lies past the journal's end"));
  }

  /// Reads both ends of the journal as of one instant. Returns whether there is a journal to go through.
  bool start() {
    const Snapshot snapshot(source_);
    Connection& db = source_.db();
    head_ = snapshot.head();
    count_events(db);
    if (sum_names(db) != head_.names_checksum) {
      report("a name was changed or deleted after it was stored");
      return false;
    }
    if (head_.last_event == 0) return false;
    for (const Checkpoint& checkpoint : read_checkpoints(db)) {
      if (checkpoint.complete && !is_intact(db, checkpoint)) report_checkpoint(checkpoint.id);
    }
    check([&] {
      model::Engine reopened;
      for (const std::int64_t id : restore_latest(db, head_, reopened, true).damaged) report_checkpoint(id);
      reopened_digest_ = reopened.digest();
    });
    restore_base(db, head_, rebuilt_);
    return true;
  }

  void report_checkpoint(std::int64_t id) { report(model::text("checkpoint ", id, " is damaged")); }

  void rebuild() {
    model::Batch batch;
    while (rebuilt_.last_event() < head_.last_event) {
      if (progress_) progress_(rebuilt_.last_event() - head_.base_event, head_.last_event - head_.base_event);
      const Snapshot snapshot(source_);
      if (snapshot.head().base_event > rebuilt_.last_event()) {
        fail(Code::unavailable, "the owner pruned events while they were being verified: try again");
      }
      const EventNumber stop =
          std::min(head_.last_event, block_end(rebuilt_.last_event() + events_per_snapshot));
      while (rebuilt_.last_event() < stop) {
        restore_block(source_.db(), snapshot.head(), stop, rebuilt_, batch, &verdict_.repriced);
      }
    }
    rebuilt_.advance(head_.clock);
    if (progress_) progress_(head_.last_event - head_.base_event, head_.last_event - head_.base_event);
    if (reopened_digest_ && *reopened_digest_ != rebuilt_.digest()) {
      report("the checkpoints hold another state than the journal leads to");
    }
  }

  Source& source_;
  const Progress& progress_;
  Verdict verdict_;
  Head head_;
  std::optional<std::uint64_t> reopened_digest_;
  model::Engine rebuilt_;
};

}  // namespace

Result<Verdict> Reader::verify(const Progress& progress) {
  return guarded(source_->path(), [&] { return Verifier(*source_, progress).run(); });
}

}  // namespace ducat::store
