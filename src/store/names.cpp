#include "store/names.hpp"

#include <algorithm>
#include <array>

#include "store/checksum.hpp"
#include "store/journal_rows.hpp"
#include "store/schema.hpp"

namespace ducat::store {
namespace {

using model::Kind;

using model::kind_names;

std::string_view kind_name(Kind kind) { return model::name_of(kind); }

std::int64_t name_checksum(Kind kind, model::Id id, std::string_view name) {
  return Checksum::of(kind_name(kind), id, name);
}

bool insert_name(Connection& db, const model::NameRow& row) {
  if (row.kind == Kind::player) {
    return db.run("INSERT OR IGNORE INTO players (id, name) VALUES (?, ?)", row.id, row.name) > 0;
  }
  return db.run("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", kind_name(row.kind), row.id, row.name) > 0;
}

}  // namespace

void write_names(Connection& db, Head& head, const model::Batch& batch) {
  for (const model::NameRow& row : batch.names) {
    if (!insert_name(db, row)) {
      if (row.kind != Kind::player) continue;
      // A new name gets a new row, since a longer one in the old would move other names about.
      head.names_checksum -= name_checksum(row.kind, row.id, read_name(db, row.kind, row.id));
      db.run("UPDATE players SET name = NULL, id = -slot WHERE id = ?", row.id);
      insert_name(db, row);
    }
    head.names_checksum += name_checksum(row.kind, row.id, row.name);
  }
}

bool erase_forgotten(Connection& db, Head& head, const model::Batch& batch) {
  bool erased = false;
  for (const model::EventRow& row : batch.events) {
    if (row.type != model::EventType::forget) continue;
    erase_order_ids(db, head, row.event);
    const std::string name = read_name(db, Kind::player, row.player);
    if (name.empty()) continue;
    db.run("UPDATE players SET name = NULL WHERE id = ?", row.player);
    head.names_checksum -= name_checksum(Kind::player, row.player, name);
    erased = true;
  }
  return erased;
}

void write_renames(Connection& db, Head& head, const model::ConfigRow& row) {
  std::int64_t step = 0;
  for (const auto& [kind, id, from, to] : row.renames) {
    db.run("INSERT INTO renames VALUES (?, ?, ?, ?, ?, ?)", row.event, step++, kind_name(kind), id, from, to);
    db.run("UPDATE names SET name = ? WHERE kind = ? AND id = ?", to, kind_name(kind), id);
    if (kind == Kind::item) db.run("UPDATE item_terms SET item = ? WHERE item = ?", to, from);
    head.names_checksum += name_checksum(kind, id, to) - name_checksum(kind, id, from);
  }
}

void each_rename(Connection& db, const std::function<void(EventNumber, model::Rename)>& visit) {
  if (!is_migrated(db)) return;
  for (Query row = db.query("SELECT event, kind, id, old_name, new_name FROM renames ORDER BY event, step");
       row.next();) {
    const auto kind = std::find(kind_names.begin(), kind_names.end(), row.bytes(1));
    if (kind == kind_names.end()) fail(Code::bad_database, "the table `renames` is damaged");
    visit(row.integer(0), {static_cast<Kind>(kind - kind_names.begin()), row.integer<model::Id>(2),
                           std::string(row.bytes(3)), std::string(row.bytes(4))});
  }
}

void each_name(Connection& db, const NameVisitor& visit) {
  for (std::size_t index = 0; index < model::kind_count; ++index) {
    const auto kind = static_cast<Kind>(index);
    Query row = db.query("SELECT id, name FROM names WHERE kind = ? ORDER BY id", kind_name(kind));
    while (row.next()) visit(kind, row.integer<model::Id>(0), row.bytes(1));
  }
}

void each_player_name(Connection& db, const NameVisitor& visit) {
  Query row = db.query("SELECT id, name FROM players WHERE name IS NOT NULL");
  while (row.next()) visit(Kind::player, row.integer<model::Id>(0), row.bytes(1));
}

std::int64_t sum_names(Connection& db) {
  std::int64_t sum = 0;
  const auto add = [&sum](Kind kind, model::Id id, std::string_view name) {
    sum += name_checksum(kind, id, name);
  };
  each_name(db, add);
  each_player_name(db, add);
  return sum;
}

model::Id find_name(Connection& db, Kind kind, std::string_view name) {
  const auto id = kind == Kind::player
                      ? db.integer("SELECT id FROM players WHERE name = ?", name)
                      : db.integer("SELECT id FROM names WHERE kind = ? AND name = ?", kind_name(kind), name);
  return static_cast<model::Id>(id.value_or(0));
}

std::string read_name(Connection& db, Kind kind, model::Id id) {
  const auto name = kind == Kind::player
                        ? db.text("SELECT name FROM players WHERE id = ?", id)
                        : db.text("SELECT name FROM names WHERE kind = ? AND id = ?", kind_name(kind), id);
  return name.value_or("");
}

std::string forgotten_name(model::PlayerId player) { return model::text("forgotten:", player); }

}  // namespace ducat::store
