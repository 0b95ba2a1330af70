#include "store/read/source.hpp"

#include "store/names.hpp"
#include "store/schema.hpp"
#include "store/wal_keeper.hpp"
#include "system/files.hpp"

namespace ducat::store {

Source::Source(std::string given_path)
    : path_(std::move(given_path)), resolved_path_(system::resolve_path(path_)) {
  refuse_missing(resolved_path_);
  refuse_foreign(resolved_path_, {});
  connect();
}

/// SQLite makes a WAL and its index even to read. One who may not write either cannot, or would make files
/// that the next owner cannot use. Without them no owner is running, so the main file is all there is.
bool Source::must_freeze() const {
  const std::optional<std::int64_t> wal_bytes = system::size_of_file(resolved_path_ + "-wal");
  if (wal_bytes > 0 || (wal_bytes && system::size_of_file(resolved_path_ + "-shm"))) return false;
  return !system::may_write(resolved_path_) ||
         !system::may_write(system::to_text(system::to_path(resolved_path_).parent_path()));
}

void Source::connect() {
  const bool freeze = must_freeze();
  Connection db(resolved_path_, freeze ? Access::frozen : Access::read);
  version_ = checked_version(db);
  if (version_ == 0) fail(Code::bad_database, "not a ducat database: it is empty");
  {
    const Transaction snapshot(db, Access::read);
    has_lost_wal_ = has_lost_wal(db);
  }
  db_.emplace(std::move(db));
  frozen_ = freeze;
}

void Source::refuse_lost_wal() {
  if (has_lost_wal_) fail_lost_wal(*db_);
}

Connection& Source::refreshed_db() {
  if (frozen_ && !must_freeze()) connect();
  return *db_;
}

std::string Source::name(model::Kind kind, model::Id id) {
  if (id == 0) return {};
  if (kind == model::Kind::player) {  // never kept, since it can be forgotten at any time
    const std::string name = read_name(*db_, kind, id);
    return name.empty() ? forgotten_name(id) : name;
  }
  std::string& known = names_.at(static_cast<std::size_t>(kind))[id];
  if (known.empty()) known = read_name(*db_, kind, id);
  return known;
}

std::optional<model::Id> Source::wanted_id(model::Kind kind, std::string_view name) {
  if (name.empty()) return 0;
  const model::Id id = find_name(refreshed_db(), kind, name);
  return id == 0 ? std::nullopt : std::optional(id);
}

std::vector<ItemTerms> Source::read_terms(model::ItemId item) {
  std::vector<ItemTerms> history;
  std::array<std::optional<double>, 2> first_price;
  Query row = db_->query(
      "SELECT price, sell_price, event, family, currency FROM item_terms WHERE item = ? ORDER BY event",
      name(model::Kind::item, item));
  while (row.next()) {
    if (!first_price[0] && !row.is_null(0)) first_price[0] = row.real(0);
    if (!first_price[1] && !row.is_null(1)) first_price[1] = row.real(1);
    history.push_back({row.integer(2), std::string(row.bytes(3)), std::string(row.bytes(4)), first_price});
  }
  if (history.empty()) fail(Code::bad_database, "item ", item, " was traded but never configured");
  return history;
}

const ItemTerms& Source::terms(model::ItemId item, EventNumber event) {
  std::vector<ItemTerms>& history = terms_[item];
  if (history.empty()) history = read_terms(item);
  std::size_t index = history.size() - 1;
  while (index > 0 && history[index].event > event) --index;
  return history[index];
}

void Source::notice_config(EventNumber config_event) {
  if (std::exchange(config_event_, config_event) != config_event) terms_.clear();
}

}  // namespace ducat::store
