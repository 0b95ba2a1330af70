#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <filesystem>

#include "runtime/steering.hpp"
#include "system/linux/peer.hpp"

namespace ducat::test {
namespace {

using system::Right;
using system::right_to;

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
  const system::Peer member{60001, {60002, getegid()}};
  const system::Peer outsider{60003, {60002}};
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
