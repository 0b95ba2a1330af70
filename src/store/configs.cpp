#include "store/configs.hpp"

#include <unordered_map>

#include "format/economy_file.hpp"
#include "store/checksum.hpp"

namespace ducat::store {
namespace {

std::int64_t source_checksum(const model::ConfigSource& source) {
  return Checksum::of(source.file_name, source.toml, source.catalog);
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

}  // namespace

void write_config(Connection& db, const model::ConfigRow& row, const model::Config* before) {
  const model::ConfigSource& source = row.config->source;
  db.run("INSERT INTO configs VALUES (?, ?, ?, ?, ?)", row.event, source.file_name, source_checksum(source),
         source.toml, Blob{source.catalog});
  db.insert({"INSERT OR FAIL INTO item_terms", 6}, items_with_new_terms(*row.config, before),
            [&row](Query& query, const model::ItemDef* item) {
              query.bind(item->name, row.event, item->family, item->currency, item->price, item->sell_price);
            });
}

model::ConfigSource read_config_source(Connection& db, EventNumber event) {
  Query row = db.query("SELECT file_name, toml, catalog, checksum FROM configs WHERE event = ?", event);
  if (!row.next()) fail(Code::bad_database, "the configuration of event ", event, " is missing");
  model::ConfigSource source{std::string(row.bytes(0)), std::string(row.bytes(1)), std::string(row.bytes(2))};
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

}  // namespace ducat::store
