// SQLite's backup API starts again whenever the owner writes, so a copy is made with VACUUM INTO.

#include <filesystem>

#include "store/read/source.hpp"
#include "store/reader.hpp"
#include "system/files.hpp"

namespace ducat::store {
namespace {

void refuse_to_replace(const std::string& destination) {
  std::error_code ignored;
  if (std::filesystem::exists(system::to_path(destination), ignored))
    fail(Code::bad_argument, destination, " already exists");
  if (system::size_of_file(destination + "-wal") > 0) {
    fail(Code::bad_argument, destination, "-wal is left from another database, and would damage the copy");
  }
}

void copy_into(Source& source, const std::string& draft, const Progress& progress) {
  Connection& db = source.refreshed_db();
  db.execute("PRAGMA secure_delete = FAST");  // no stray copies of names, which `forget` could not reach
  const std::int64_t total = db.integer(
                                   "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, "
                                   "pragma_freelist_count, pragma_page_size")
                                 .value_or(0);
  db.run_watched("VACUUM INTO ?", draft, [&] {
    if (progress) progress(std::min(system::size_of_file(draft).value_or(0), total), total);
  });
}

Facts checked_facts(const std::string& copy) {
  const auto report = Connection(copy, Access::read).text("PRAGMA quick_check(1)");
  if (report != "ok") fail(Code::bad_database, "the copy is damaged: ", report.value_or(""));
  Result<Reader> reader = Reader::open(copy);
  if (!reader) throw Failure(reader.error());
  Result<Facts> facts = reader->facts();
  if (!facts) throw Failure(facts.error());
  return *facts;
}

}  // namespace

Result<Facts> Reader::backup(const std::string& destination, const Progress& progress) {
  return guarded(source_->path(), [&] {
    const std::string resolved = system::resolve_path(destination);
    refuse_to_replace(resolved);
    system::Draft draft(resolved);
    copy_into(*source_, draft.path(), progress);
    Facts facts = checked_facts(draft.path());
    refuse_to_replace(resolved);
    draft.move_to(resolved, source_->resolved_path());
    return facts;
  });
}

}  // namespace ducat::store
