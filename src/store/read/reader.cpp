#include "store/reader.hpp"

#include "store/configs.hpp"
#include "store/names.hpp"
#include "store/read/timeline.hpp"
#include "store/restore.hpp"
#include "system/files.hpp"
#include "system/ownership.hpp"

namespace ducat::store {
namespace {

constexpr std::size_t quota_periods_per_page = 4096;

void refuse_unconfigured(const Head& head) {
  if (head.last_event == 0) fail(Code::bad_database, "the database holds no economy yet");
}

/// The rows after `after`, which moves on to the last of them.
std::vector<QuotaPeriod> quota_period_page(Source& source, model::Id rule, model::Time until,
                                           model::QuotaPeriodRow& after) {
  using model::Kind;
  const Snapshot snapshot(source);
  Query row = source.db().query(
      "SELECT rule, starts, ends, market, item, family, sold, quota FROM quota_period_rows"
      " WHERE (ends, rule, market, item, family) > (?, ?, ?, ?, ?) AND ends < ? AND ? IN (0, rule)"
      " ORDER BY ends, rule, market, item, family LIMIT ?",
      after.ends, after.rule, after.market, after.item, after.family, until, rule, quota_periods_per_page);
  std::vector<QuotaPeriod> page;
  while (row.next()) {
    after = {row.integer<model::Id>(0),
             row.integer(1),
             row.integer(2),
             row.integer<model::Id>(3),
             row.integer<model::Id>(4),
             row.integer<model::Id>(5),
             row.real(6),
             row.real(7)};
    page.push_back({source.name(Kind::rule, after.rule), after.starts, after.ends,
                    source.name(Kind::market, after.market), source.name(Kind::item, after.item),
                    source.name(Kind::family, after.family), after.sold, after.quota});
  }
  return page;
}

}  // namespace

Reader::Reader(std::unique_ptr<Source> source) : source_(std::move(source)) {}
Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

Result<Reader> Reader::open(const std::string& path) {
  return guarded(path, [&] { return Reader(std::make_unique<Source>(path)); });
}

Result<ClusterRows> Reader::cluster_rows() {
  return guarded(source_->path(), [&] { return read_cluster_rows(source_->refreshed_db()); });
}

Result<Facts> Reader::facts() {
  return guarded(source_->path(), [&] {
    const Snapshot snapshot(*source_);
    const Head& head = snapshot.head();
    Connection& db = source_->db();
    Facts facts;
    facts.schema_version = source_->version();
    facts.events = head.last_event - head.base_event;
    facts.first_event = facts.events > 0 ? head.base_event + 1 : 0;
    facts.last_event = head.last_event;
    facts.first_at = facts.events > 0 ? time_of_event(db, facts.first_event) : head.clock;
    facts.clock = head.clock;
    facts.config_event = head.config_event;
    facts.config_file =
        db.text("SELECT file_name FROM configs WHERE event = ?", head.config_event).value_or("");
    facts.checkpoint_event = db.integer("SELECT max(event) FROM checkpoints WHERE complete").value_or(0);
    facts.file_bytes = system::size_of_file(source_->resolved_path()).value_or(0);
    facts.wal_bytes = system::size_of_file(source_->resolved_path() + "-wal").value_or(0);
    return facts;
  });
}

Result<model::Engine> Reader::engine(PlayerNames names) {
  return guarded(source_->path(), [&] {
    const Snapshot snapshot(*source_);
    refuse_unconfigured(snapshot.head());
    model::Engine engine;
    restore_latest(source_->db(), snapshot.head(), engine, names == PlayerNames::load);
    return engine;
  });
}

Result<model::Engine> Reader::starting_engine() {
  return guarded(source_->path(), [&] {
    const Snapshot snapshot(*source_);
    model::Engine engine;
    if (snapshot.head().base_event == 0) {
      const auto secret = source_->db().integer("SELECT amount FROM event_rows WHERE event = 1");
      engine.set_secret(static_cast<std::uint64_t>(secret.value_or(0)));
      return engine;
    }
    // The journal's commands call forgotten players by their stand-ins, and must find them.
    Query forgotten = source_->db().query("SELECT id FROM players WHERE name IS NULL");
    while (forgotten.next()) {
      const auto player = forgotten.integer<model::PlayerId>(0);
      engine.restore_name(model::Kind::player, player, forgotten_name(player));
    }
    restore_base(source_->db(), snapshot.head(), engine);
    return engine;
  });
}

Result<std::shared_ptr<const model::Config>> Reader::config() {
  return guarded(source_->path(), [&] {
    const Snapshot snapshot(*source_);
    refuse_unconfigured(snapshot.head());
    return read_config(source_->db(), snapshot.head().config_event);
  });
}

Result<std::shared_ptr<const model::Config>> Reader::previous_config() {
  return guarded(source_->path(), [&] {
    const Snapshot snapshot(*source_);
    const auto event = source_->db().integer("SELECT max(event) FROM configs WHERE event <> ? AND event < ?",
                                             own_file_event, snapshot.head().config_event);
    return event ? read_config(source_->db(), *event) : nullptr;
  });
}

Result<model::PlayerId> Reader::find_player(std::string_view name) {
  return guarded(source_->path(),
                 [&] { return find_name(source_->refreshed_db(), model::Kind::player, name); });
}

Result<std::string> Reader::player_name(model::PlayerId player) {
  return guarded(source_->path(),
                 [&] { return read_name(source_->refreshed_db(), model::Kind::player, player); });
}

Result<void> Reader::quota_periods(const std::string& rule, const Period& period,
                                   const PageSink<QuotaPeriod>& sink) {
  return guarded(source_->path(), [&] {
    const auto rule_id = source_->wanted_id(model::Kind::rule, rule);
    for (model::QuotaPeriodRow after{.ends = period.since}; rule_id;) {
      const std::vector<QuotaPeriod> page = quota_period_page(*source_, *rule_id, period.until, after);
      if (page.empty() || !sink(page)) return;
    }
  });
}

bool has_owner(const std::string& path) {
  const Result<bool> taken =
      guarded(path, [&] { return system::Ownership::is_taken(system::resolve_path(path)); });
  return taken && *taken;
}

}  // namespace ducat::store
