// Spellings, access control lists, and files that are held open.
#include <filesystem>
#include <fstream>

#include "store/owner/histories.hpp"
#include "support/windows_rights.hpp"

namespace ducat::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE_FIXTURE(Story, "a second owner is refused, by any spelling") {
  const Owner owner(path);
  for (const std::string& name : {scratch.path("ECONOMY.DB"), scratch.folder() + R"(\x\..\economy.db)",
                                  R"(\\?\)" + scratch.folder() + R"(\economy.db)", path + '.'}) {
    CAPTURE(name);
    CHECK(store::has_owner(name));
    CHECK(store::Store::open(name, {}).code() == Code::database_in_use);
  }
}

TEST_CASE_FIXTURE(Place, "a name in a code page, or of a device, is refused") {
  CHECK(store::Store::open(scratch.path("caf\xE9.db"), {}).code() == Code::bad_argument);
  CHECK(store::Store::open("NUL", {}).code() == Code::bad_database);
  CHECK(fs::is_empty(scratch.folder()));
}

TEST_CASE_FIXTURE(Story, "an owner's files cannot be deleted or moved") {
  const Owner owner(path);
  for (const char* ending : {"", "-wal", "-shm", "-lock"}) {
    const std::wstring file = system::to_utf16(path + ending);
    CAPTURE(std::string(ending));
    CHECK((!DeleteFileW(file.c_str()) && GetLastError() == ERROR_SHARING_VIOLATION));
    CHECK(
        (!MoveFileW(file.c_str(), (file + L".aside").c_str()) && GetLastError() == ERROR_SHARING_VIOLATION));
  }
}

TEST_CASE_FIXTURE(Place, "new files are closed to other users, and the rest follow the database") {
  Owner owner(path, plain_economy);
  owner.commit();
  must(reader_of(path).backup(scratch.path("copy")));
  for (const char* ending : {"", "-wal", "-shm", "-lock"})
    CHECK_MESSAGE(!everyone_may_read(path + ending), ending);
  CHECK(!everyone_may_read(scratch.path("copy")));
  owner.close();
  set_rights(path, "D:P(A;;FA;;;WD)");
  Owner(path).close();
  for (const char* ending : {"", "-wal", "-shm", "-lock"})
    CHECK_MESSAGE(everyone_may_read(path + ending), ending);
}

TEST_CASE_FIXTURE(Story, "an owner notices that another file was copied over its own") {
  const std::string older = scratch.read("economy.db");
  {
    Owner earlier(path);
    earlier.play(R"({"type":"buy","player":"ann","item":"potion"})");
    earlier.commit();
  }
  Owner owner(path);
  std::fstream file(fs::path(path), std::ios::in | std::ios::out | std::ios::binary);
  REQUIRE((file << older).flush());
  owner.play(R"({"type":"buy","player":"bob","item":"potion"})");
  model::Batch batch;
  owner.engine.take_batch(batch);
  CHECK(owner.store->commit(batch).code() == Code::database_in_use);
}

}  // namespace
}  // namespace ducat::test
