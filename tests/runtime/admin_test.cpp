#include "runtime/game.hpp"

#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <filesystem>

#include "format/economy_file.hpp"
#include "runtime/admin.hpp"
#include "runtime/channel/peer.hpp"
#include "store/reader.hpp"

namespace ducat::test {
namespace {

using model::EventType;
using runtime::administer;
using runtime::ask_owner;
using runtime::Right;
using runtime::right_to;

model::Command pin_potion(double price) {
  return {.type = EventType::pin, .item = "potion", .pin = {.buy = price}, .reason = {"cy", "a sale"}};
}

TEST_CASE("commands reach the writer, running or stopped, and are durable and signed") {
  Game game(shop_file(), Storage::database);
  const std::string database = game.options.database_file;
  REQUIRE(game->login(game.ann));
  bool live = true;
  SUBCASE("running") {}
  SUBCASE("stopped") { live = !game->close(); }

  const runtime::AdminReply pinned = administer(database, pin_potion(77)).value();
  CHECK((pinned.live == live && pinned.receipt.event == 3));
  store::Reader reader = store::Reader::open(database).value();
  const Reason reason = reader.event(3).value().value_or(store::Event{}).command.reason;
  CHECK(reason.who == runtime::sign_as(geteuid(), {}) + " (cy)");
  CHECK(reason.why == "a sale");
  CHECK(administer(database, {.type = EventType::freeze, .item = "hat"}).code() == Code::unknown_item);

  const model::Command apply{
      .type = EventType::config,
      .config = format::parse_economy({"new.toml", shop_file("sell_ratio = 0.25")}).config};
  const runtime::AdminReply tried = administer(database, apply, true).value();
  CHECK((tried.receipt.event == 0 && !tried.change.differences.empty()));
  CHECK(tried.change.prices.back().after == Price{Code::ok, 250});
  CHECK(administer(database, apply)->receipt.event == 4);

  const std::vector<ImportedPlayer> players{{"cy", {{"gold", 4}}, {{"mine", 2}}, monday - 1h}, {"di"}};
  CHECK(runtime::import_players(database, players, {})->receipt.total == 2);
  CHECK(runtime::import_players(database, players, {})->receipt.total == 0);

  const model::Engine stored = reader.engine().value();
  CHECK((stored.summary().online == 1 && stored.summary().players == 3));
  CHECK(stored.now() == model::to_time(monday));
  const runtime::OwnerReport owner = ask_owner(database);
  CHECK((owner.running == live && owner.answered == live));
  if (live)
    CHECK((owner.status.now == monday && owner.status.players == 3 && has(owner.metrics, "ducat_players 3")));
  if (!live) game.reopen();
  CHECK(game.price(game.potion) == 77);
}

TEST_CASE("commands that come at once to a stopped database take turns") {
  Game game(shop_file(), Storage::database);
  REQUIRE(game->close());
  on_threads(3, [&](int thread) {
    CHECK(eventually(
        [&] { return administer(game.options.database_file, pin_potion(1 + thread)).code() == Code::ok; }));
  });
  game.reopen();
  CHECK(game->status()->last_event == 4);
  CHECK(!administer(game.scratch.path("none.db"), pin_potion(1)));
  CHECK(!std::filesystem::exists(game.scratch.path("none.db")));
}

TEST_CASE("a leap can be confirmed before the server starts") {
  Game game(shop_file(), Storage::database);
  game.clock = Instant(Duration(0));
  game.options.database_file = game.scratch.path("old.db");
  game.reopen();
  REQUIRE(game->close());
  CHECK(administer(game.options.database_file, {.type = EventType::confirm_leap})->receipt.event == 2);
  CHECK(administer(game.options.database_file, {.type = EventType::confirm_leap})->receipt.event == 0);
  game.options.clock = {};
  game.reopen();
  CHECK(game->status()->held_leap == 0ms);
}

TEST_CASE("the channel works at a long path and through a link, and goes with its owner") {
  Game game;
  const std::string folder = game.scratch.path(std::string(150, 'f'));
  std::filesystem::create_directory(folder);
  game.options.database_file = folder + "/" + std::string(150, 'd');
  game.reopen();
  std::filesystem::create_symlink(game.options.database_file, game.scratch.path("link.db"));
  CHECK(administer(game.scratch.path("link.db"), pin_potion(77))->live);
  const std::string socket = game.options.database_file + "-socket";
  CHECK(std::filesystem::is_socket(socket));
  game.options.admin_channel = false;
  game.reopen();
  CHECK(!std::filesystem::exists(socket));
  const runtime::OwnerReport owner = ask_owner(game.options.database_file);
  CHECK((owner.running && !owner.answered));
}

TEST_CASE("a file in the socket's place is kept, with a warning") {
  Game game;
  game.scratch.write("game.db-socket", "mine");
  game.options.database_file = game.scratch.path("game.db");
  game.reopen();
  CHECK(has(game.log(), "game.db-socket"));
  REQUIRE(game->close());
  CHECK(game.scratch.read("game.db-socket") == "mine");
}

TEST_CASE("only a user who may write the database may change it") {
  Game game(shop_file(), Storage::database);
  const std::string database = game.options.database_file;
  chmod(game.scratch.folder().c_str(), 0755);
  chmod((database + "-lock").c_str(), 0644);
  const auto as_plain_user = [&](mode_t mode, Code expected, bool sees_status) {
    chmod(database.c_str(), mode);
    on_threads(1, [&](int) {
      // Root may write anything. Unlike the C library's call, this one changes only the calling thread.
      if (geteuid() == 0) CHECK(syscall(SYS_setresuid, -1, 65534, -1) == 0);
      CHECK(administer(database, pin_potion(77)).code() == expected);
      CHECK(ask_owner(database).answered == sees_status);
    });
  };
  as_plain_user(0, Code::permission_denied, false);
  as_plain_user(0444, Code::permission_denied, true);
  CHECK(game.price(game.potion) == 100);
  as_plain_user(0666, Code::ok, true);
  CHECK(game.price(game.potion) == 77);
}

TEST_CASE("rights follow the file's group and its access control list") {
  const Scratch scratch;
  const std::string file = scratch.write("file", "");
  const runtime::Peer member{60001, {60002, getegid()}};
  const runtime::Peer outsider{60003, {60002}};
  chmod(file.c_str(), 0664);
  CHECK(right_to(file, member) == Right::write);
  CHECK(right_to(file, outsider) == Right::read);

  const struct {
    posix_acl_xattr_header header{POSIX_ACL_XATTR_VERSION};
    std::array<posix_acl_xattr_entry, 5> entries{
        {{ACL_USER_OBJ, 6}, {ACL_USER, 6, 60003}, {ACL_GROUP_OBJ, 4}, {ACL_MASK, 6}, {ACL_OTHER, 0}}};
  } list;
  if (setxattr(file.c_str(), "system.posix_acl_access", &list, sizeof list, 0) != 0) {
    MESSAGE("this file system has no access control lists");
    return;
  }
  CHECK(right_to(file, member) == Right::read);  // though the mode still shows rw for the group
  CHECK(right_to(file, outsider) == Right::write);
  CHECK(right_to(file, {60004, {}}) == Right::none);
}

}  // namespace
}  // namespace ducat::test
