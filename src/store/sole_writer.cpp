#include "store/sole_writer.hpp"

namespace ducat::store {
namespace {

/// It changes with every commit but this connection's own.
std::optional<std::int64_t> data_version(Connection& db) { return db.integer("PRAGMA data_version"); }

}  // namespace

void SoleWriter::start() {
  version_ = data_version(db_);
  main_file_ = files_.stamp();
}

void SoleWriter::check() {
  const std::optional<std::int64_t> version = data_version(db_);
  if (version_ && version_ != version) is_overtaken_ = true;
  version_ = version;
  check_main_file();
  refuse_if_overtaken();
}

void SoleWriter::check_main_file() {
  const std::optional<system::FileStamp> stamp = files_.stamp();
  if (!stamp) return;
  if (main_file_ && main_file_ != stamp) is_overtaken_ = true;
  main_file_ = stamp;
}

void SoleWriter::refuse_if_overtaken() const {
  if (!is_overtaken_) return;
  fail(Code::database_in_use,
       "another program has written to the database while this one owned it: stop that program, run `ducat "
       "verify` and restart");
}

// After a failure SQLite may drop its cache, which changes the version too.
void SoleWriter::note_version_after_failure() noexcept {
  try {
    version_ = db_.in_transaction() ? std::nullopt : data_version(db_);
  } catch (...) {
    version_.reset();
  }
}

}  // namespace ducat::store
