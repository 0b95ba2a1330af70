// Links, modes, and files that lose their names.
#include <sys/stat.h>

#include <filesystem>

#include "store/owner/histories.hpp"

namespace ducat::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE_FIXTURE(Story, "a second owner is refused, by any name") {
  const std::string link = scratch.path("link.db");
  fs::create_symlink(path, link);
  CHECK(!store::has_owner(path));
  Owner owner(path);
  CHECK(store::has_owner(link));
  const auto written = fs::last_write_time(path);
  for (const std::string& name : {path, link})
    CHECK(store::Store::open(name, {}).code() == Code::database_in_use);
  CHECK(fs::last_write_time(path) == written);
  CHECK(store::has_owner(path));
  owner.close();
  CHECK(store::Store::open(link, {}));
}

TEST_CASE_FIXTURE(Story, "a new lock file is as open as its database, whatever the umask") {
  fs::remove(path + "-lock");
  const auto shared =
      fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read | fs::perms::group_write;
  fs::permissions(path, shared);
  const mode_t before = umask(077);
  CHECK(store::Store::open(path, {}));
  umask(before);
  CHECK(fs::status(path + "-lock").permissions() == shared);
}

TEST_CASE_FIXTURE(Place,
                  "new files are closed to other users whatever the umask, and old ones keep their mode") {
  const auto mode_of = [](const std::string& file) {
    return static_cast<int>(fs::status(file).permissions());
  };
  const mode_t before = umask(0);
  Owner owner(path, plain_economy);
  owner.commit();
  for (const char* ending : {"", "-wal", "-shm", "-lock"}) CHECK(mode_of(path + ending) == 0640);
  owner.close();
  fs::permissions(path, fs::perms(0664));
  Owner(path).close();
  CHECK(mode_of(path) == 0664);
  must(reader_of(path).backup(scratch.path("copy")));
  CHECK(mode_of(scratch.path("copy")) == 0660);
  umask(before);
}

TEST_CASE_FIXTURE(Story, "deleting the lock file lets in no second owner") {
  Owner owner(path);
  fs::remove(path + "-lock");
  CHECK(store::has_owner(path));
  CHECK(store::Store::open(path, {}).code() == Code::database_in_use);
  CHECK(store::Store::open(scratch.path("neighbour.db"), {}));
  owner.close();
  CHECK(!store::has_owner(path));
}

TEST_CASE_FIXTURE(Place, "nothing is committed to a file that has lost its name") {
  Owner owner(path, plain_economy);
  owner.play(R"({"type":"buy","player":"ann","item":"potion"})");
  owner.commit();
  std::string lost = path;
  SUBCASE("the database") {}
  SUBCASE("its WAL") { lost += "-wal"; }
  fs::rename(lost, scratch.path("aside"));
  owner.play(R"({"type":"buy","player":"bob","item":"potion"})");
  model::Batch batch;
  owner.engine.take_batch(batch);
  const Result<void> refused = owner.store->commit(batch);
  REQUIRE(!refused);
  CHECK(std::string(refused.error().message()).find("deleted, moved or replaced") != std::string::npos);
  CHECK(fs::file_size(lost == path ? path + "-wal" : scratch.path("aside")) == 0);
  fs::rename(scratch.path("aside"), lost);
  must(owner.store->commit(batch));
  CHECK(events_of(path).size() == 3);
}

TEST_CASE_FIXTURE(Story, "a backup is as private as its original") {
  const Scratch vault;
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(path, mode);
  must(reader_of(path).backup(vault.path("copy")));
  CHECK(fs::status(vault.path("copy")).permissions() == mode);
}

TEST_CASE_FIXTURE(Place, "a path that looks like a URI's query is only a path") {
  path = scratch.path("a?mode=ro&b#c%20 é.db");
  Owner(path, plain_economy).close();
  CHECK(fs::file_size(path) > 0);
  CHECK(events_of(path).size() == 1);
}

}  // namespace
}  // namespace ducat::test
