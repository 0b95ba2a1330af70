// SQLite's backup API starts again whenever the owner writes, so a copy is made with VACUUM INTO.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "store/files.hpp"
#include "store/read/source.hpp"
#include "store/reader.hpp"

namespace ducat::store {
namespace {

/// An empty file beside the destination, which is removed unless it is moved there.
class Draft {
 public:
  explicit Draft(const std::string& destination)
      : path_(destination + ".partial-XXXXXX"), file_(mkostemp(path_.data(), O_CLOEXEC)) {
    if (!file_) fail_system(model::text("cannot write ", destination), errno);
  }
  ~Draft() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

  /// Players' names must not become readable to more users than before, and never to "other".
  void take_mode_of(const std::string& original) {
    struct stat facts {};
    if (stat(original.c_str(), &facts) == 0) fchmod(file_.number(), (facts.st_mode & 0660) | 0600);
  }

  void move_to(const std::string& destination) {
    if (fsync(file_.number()) != 0 || std::rename(path_.c_str(), destination.c_str()) != 0) {
      fail_system(model::text("cannot write ", destination), errno);
    }
    const std::string parent = std::filesystem::path(destination).parent_path();
    const Descriptor folder(open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder || fsync(folder.number()) != 0) fail_system(model::text("cannot sync ", parent), errno);
  }

 private:
  std::string path_;
  Descriptor file_;
};

void refuse_to_replace(const std::string& destination) {
  std::error_code ignored;
  if (std::filesystem::exists(destination, ignored)) fail(Code::bad_argument, destination, " already exists");
  if (size_of_file(destination + "-wal") > 0) {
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
    if (progress) progress(std::min(size_of_file(draft).value_or(0), total), total);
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
    const std::string resolved = resolve_path(destination);
    refuse_to_replace(resolved);
    Draft draft(resolved);
    copy_into(*source_, draft.path(), progress);
    Facts facts = checked_facts(draft.path());
    draft.take_mode_of(source_->resolved_path());
    refuse_to_replace(resolved);
    draft.move_to(resolved);
    return facts;
  });
}

}  // namespace ducat::store
