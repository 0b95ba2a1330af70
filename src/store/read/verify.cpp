#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "format/time_text.hpp"
#include "store/journal_rows.hpp"
#include "store/names.hpp"
#include "store/read/candle_scan.hpp"
#include "store/read/timeline.hpp"
#include "store/reader.hpp"
#include "store/restore.hpp"

namespace ducat::store {
namespace {

bool agree(const Tally& a, const Tally& b) {
  const auto exact = [](const Tally& t) {
    return std::tie(t.first_event, t.last_event, t.open, t.high, t.low, t.close, t.trades, t.units,
                    t.refunded_units);
  };
  // Past 2^53, sums of gold depend on the order of adding.
  const auto near = [](double x, double y) { return std::abs(x - y) <= (x < 0x1p53 ? 0 : 1e-9 * x); };
  return exact(a) == exact(b) && near(a.gold, b.gold) && near(a.refunded_gold, b.refunded_gold);
}

class Verifier {
 public:
  Verifier(Source& source, const Progress& progress) : source_(source), progress_(progress) {}

  Verification run() {
    check([this] { check_file(); });
    bool started = false;
    check([&] { started = start(); });
    if (started) check([this] { rebuild(); });
    return std::move(verification_);
  }

 private:
  template <class Work>
  void check(const Work& work) {
    report(damage_in(work));
  }

  void report(const std::string& problem) {
    std::vector<std::string>& problems = verification_.problems;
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
    verification_.events = row.integer(0);
    verification_.first_event = row.integer(1);
    verification_.last_event = head_.last_event;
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

  void fold(const TradedLine& line) {
    if (line.event > head_.rolled_event) return;
    if (!hour_.empty() && hour_.begin()->first.hour != line.key.hour) check_candles();
    hour_[line.key].add(line.tally());
  }

  /// Leaves out those that reach into pruned events, or that the owner has added to since the start.
  void check_candles() {
    for (const auto& [key, folded] : hour_) {
      const Tally stored = stored_candle(source_.db(), key);
      const bool partly_pruned = stored.first_event > 0 && stored.first_event <= head_.base_event;
      if (partly_pruned || stored.last_event > head_.rolled_event || agree(stored, folded)) continue;
      if (std::exchange(candle_reported_, true)) continue;
      report(model::text("the candle of ", source_.name(model::Kind::item, key.item), " at ",
                         format::write_instant(key.hour * model::hour), " does not match the journal"));
    }
    hour_.clear();
  }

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
        restore_block(source_.db(), snapshot.head(), stop, rebuilt_, batch, &verification_.repriced);
        each_traded_line(batch, [this](const TradedLine& line) { fold(line); });
      }
      if (stop == head_.last_event) check_candles();
    }
    rebuilt_.advance(head_.clock);
    if (progress_) progress_(head_.last_event - head_.base_event, head_.last_event - head_.base_event);
    if (reopened_digest_ && *reopened_digest_ != rebuilt_.digest()) {
      report("the checkpoints hold another state than the journal leads to");
    }
  }

  Source& source_;
  const Progress& progress_;
  Verification verification_;
  Head head_;
  std::optional<std::uint64_t> reopened_digest_;
  model::Engine rebuilt_;
  std::map<CandleKey, Tally> hour_;
  bool candle_reported_ = false;
};

}  // namespace

Result<Verification> Reader::verify(const Progress& progress) {
  return guarded(source_->path(), [&] { return Verifier(*source_, progress).run(); });
}

}  // namespace ducat::store
