#include <filesystem>

#include "runtime/steering.hpp"
#include "support/windows_rights.hpp"

namespace ducat::test {
namespace {

/// The file that names the pipe, read in the one way that its owner allows.
std::wstring pipe_of(const std::string& database) {
  const system::OwnedHandle file = system::open_existing(database + "-socket", GENERIC_READ);
  std::array<char, MAX_PATH> name{};
  DWORD size = 0;
  REQUIRE(ReadFile(file.get(), name.data(), name.size(), &size, nullptr));
  return system::to_utf16({name.data(), size});
}

TEST_CASE("the channel works at a long path and by another spelling, and goes with its owner") {
  Game game;
  game.options.database_file = game.scratch.path(std::string(230, 'd'));
  game.reopen();
  CHECK(administer(game.scratch.path(std::string(230, 'D')), pin_potion(77))->live);
  const auto has_socket = [&] {
    return std::any_of(std::filesystem::directory_iterator(game.scratch.folder()), {},
                       [](const auto& file) { return file.path().native().ends_with(L"-socket"); });
  };
  CHECK(has_socket());
  game.options.admin_channel = false;
  game.reopen();
  CHECK(!has_socket());
  const runtime::OwnerReport owner = ask_owner(game.options.database_file);
  CHECK((owner.running && !owner.answered));
}

TEST_CASE("only a user who may write the database may change it") {
  Game game(shop_file(), Storage::database);
  const std::string database = game.options.database_file;
  set_rights(database, "D:P(A;;FR;;;WD)");
  CHECK(administer(database, pin_potion(77)).code() == Code::permission_denied);
  CHECK(ask_owner(database).answered);
  CHECK(game.price(game.potion) == 100);
  set_rights(database, "D:P(A;;FA;;;WD)");
  CHECK(administer(database, pin_potion(77))->live);
  CHECK(game.price(game.potion) == 77);
}

TEST_CASE("callers who say nothing do not crowd out an operator") {
  Game game(shop_file(), Storage::database);
  const std::wstring name = pipe_of(game.options.database_file);
  std::vector<system::OwnedHandle> silent;
  REQUIRE(eventually([&] {
    while (WaitNamedPipeW(name.c_str(), 1000) && silent.size() < 100) {
      auto pipe =
          system::owned(CreateFileW(name.c_str(), GENERIC_READ, 0, nullptr, OPEN_EXISTING, 0, nullptr));
      if (pipe) silent.push_back(std::move(pipe));
    }
    return silent.size() == 100;
  }));
  CHECK(administer(game.options.database_file, pin_potion(77))->live);
  CHECK(!PeekNamedPipe(silent.front().get(), nullptr, 0, nullptr, nullptr, nullptr));
}

TEST_CASE("the name that a dead owner left leads nowhere, and is replaced") {
  Game game(shop_file(), Storage::database, [](Options& options) { options.admin_channel = false; });
  const std::string database = game.options.database_file;
  const std::string name = R"(\\.\pipe\ducat-1-)" + system::random_digits();
  game.scratch.write(std::filesystem::path(database).filename().string() + "-socket", name);
  const system::OwnedHandle other =
      system::owned(CreateNamedPipeA(name.c_str(), PIPE_ACCESS_DUPLEX, 0, 1, 4096, 4096, 0, nullptr));
  REQUIRE(other);
  CHECK(!ask_owner(database).answered);
  DWORD heard = 0;
  PeekNamedPipe(other.get(), nullptr, 0, nullptr, &heard, nullptr);
  CHECK(heard == 0);
  game.options.admin_channel = true;
  game.reopen();
  CHECK(ask_owner(database).answered);
}

}  // namespace
}  // namespace ducat::test
