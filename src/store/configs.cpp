#include "store/configs.hpp"

#include <unordered_map>

#include <boost/crc.hpp>

#include "format/economy_file.hpp"
#include "store/checksum.hpp"
#include "store/names.hpp"
#include "store/schema.hpp"

namespace ducat::store {
namespace {

std::int64_t source_checksum(const model::ConfigSource& source) {
  const std::int64_t plain = Checksum::of(source.file_name, source.toml, source.catalog);
  return source.listings.empty() && source.zone.empty() ? plain
                                                        : Checksum::of(plain, source.listings, source.zone);
}

bool same_terms(const model::ItemDef& a, const model::ItemDef& b) {
  return a.family == b.family && a.currency == b.currency && a.price == b.price &&
         a.sell_price == b.sell_price;
}

std::vector<const model::ItemDef*> items_with_new_terms(const model::Config& after,
                                                        const model::Config* before) {
  std::unordered_map<std::string_view, const model::ItemDef*> known;
  if (before != nullptr) {
    known.reserve(before->items.size());
    for (const model::ItemDef& item : before->items) known.emplace(item.name, &item);
  }
  std::vector<const model::ItemDef*> changed;
  for (const model::ItemDef& item : after.items) {
    const auto found = known.find(item.name);
    if (found == known.end() || !same_terms(item, *found->second)) changed.push_back(&item);
  }
  return changed;
}

/// All that format 1 kept of the server's own file.
std::string fingerprint(const model::ConfigSource& source) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693> crc;
  for (const std::string* bytes : {&source.toml, &source.catalog})
    crc.process_bytes(bytes->data(), bytes->size());
  return model::text(source.toml.size(), ' ', source.catalog.size(), ' ', crc.checksum());
}

void write_source(Connection& db, EventNumber event, const model::ConfigSource& source, model::Time at,
                  model::Time settled) {
  db.run("INSERT OR REPLACE INTO configs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", event, source.file_name,
         source_checksum(source), source.toml, Blob{source.catalog}, source.format, at, settled, source.path,
         Blob{source.listings}, source.zone);
}

}  // namespace

void write_own_file(Connection& db, const model::ConfigSource& source) {
  const bool is_stored = db.integer("SELECT 1 FROM configs WHERE event = ? AND checksum = ? AND path = ?",
                                    own_file_event, source_checksum(source), source.path)
                             .has_value();
  if (!is_stored) write_source(db, own_file_event, source, 0, 0);
}

std::optional<model::ConfigSource> read_own_file(Connection& db, const Head& head,
                                                 const model::ConfigSource& now) {
  if (db.integer("SELECT 1 FROM configs WHERE event = ?", own_file_event))
    return read_config_source(db, own_file_event);
  const std::optional<std::string> noted = db.text("SELECT value FROM notes WHERE key = 'opened_with'");
  if (!noted) return std::nullopt;
  for (Query row = db.query("SELECT event FROM configs ORDER BY event DESC"); row.next();) {
    if (model::ConfigSource stored = read_config_source(db, row.integer(0)); fingerprint(stored) == noted)
      return stored;
  }
  // If it cannot be known what an edit has touched, the file counts as unchanged, and undoes nothing.
  const bool is_operators = !db.integer(
      "SELECT 1 FROM event_rows WHERE event = ? AND coalesce(who, 'ducat') = 'ducat'", head.config_event);
  return is_operators || fingerprint(now) == noted ? std::optional(now) : std::nullopt;
}

// Dormant rules are defined in earlier ones, and `apply --revert` needs the one before.
void prune_configs(Connection& db, EventNumber event) {
  db.run(
      "DELETE FROM configs WHERE event <> ?1 AND event < (SELECT max(event) FROM configs WHERE event < ?2"
      " AND (at IS NULL OR at < (SELECT settled FROM configs WHERE event = ?2) - ?3))",
      own_file_event, event, model::limits::dormancy);
}

void write_config(Connection& db, Head& head, const model::ConfigRow& row, const model::Config* before) {
  const model::ConfigSource& source = row.config->source;
  write_source(db, row.event, source, row.at, row.settled);
  if (!source.path.empty() &&
      db.text("SELECT path FROM configs WHERE event = ?", own_file_event) == source.path)
    write_own_file(db, source);
  write_renames(db, head, row);
  if (!row.renames.empty()) before = nullptr;
  db.insert({"INSERT OR FAIL INTO item_terms", 6}, items_with_new_terms(*row.config, before),
            [&row](Query& query, const model::ItemDef* item) {
              query.bind(item->name, row.event, item->family, item->currency, item->price, item->sell_price);
            });
}

model::ConfigSource read_config_source(Connection& db, EventNumber event) {
  Query row = db.query(
      model::text("SELECT file_name, toml, catalog, checksum, ",
                  is_migrated(db) ? "format, listings, zone" : "1, '', ''", " FROM configs WHERE event = ?"),
      event);
  if (!row.next()) fail(Code::bad_database, "the configuration of event ", event, " is missing");
  model::ConfigSource source{
      std::string(row.bytes(0)), std::string(row.bytes(1)), std::string(row.bytes(2)), {},
      row.integer<int>(4),       std::string(row.bytes(5)), std::string(row.bytes(6))};
  if (source_checksum(source) != row.integer(3)) {
    fail(Code::bad_database, "the configuration of event ", event, " was changed after it was stored");
  }
  return source;
}

std::shared_ptr<const model::Config> parse_config(model::ConfigSource source, EventNumber event) {
  const auto config = format::parse_economy(std::move(source)).result();
  if (!config) {
    fail(Code::bad_database, "the configuration of event ", event,
         " cannot be read: ", config.error().message());
  }
  return *config;
}

std::shared_ptr<const model::Config> read_config(Connection& db, EventNumber event) {
  return parse_config(read_config_source(db, event), event);
}

bool keeps_dormant(Connection& db, EventNumber event) {
  return is_migrated(db) && db.integer("SELECT 1 FROM configs WHERE event = ? AND at IS NOT NULL", event);
}

model::ConfigRow read_config_row(Connection& db, EventNumber event) {
  model::ConfigRow row{event, read_config(db, event)};
  row.keeps_dormant = keeps_dormant(db, event);
  each_rename(db, [&](EventNumber made, model::Rename rename) {
    if (made == event) row.renames.push_back(std::move(rename));
  });
  return row;
}

}  // namespace ducat::store
