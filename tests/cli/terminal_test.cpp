#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "cli/desk.hpp"

namespace ducat::test {
namespace {

/// All that the command shows when both its outputs are a terminal.
std::string shown_on_terminal(const Desk& desk, Words words) {
  const int screen = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  REQUIRE((screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0));
  words.insert(words.begin(), DUCAT_BUILD_DIR "/ducat");
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t index = 0; index < words.size(); ++index) pointers[index] = words[index].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, ptsname(screen), O_WRONLY | O_NOCTTY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, desk.folder().c_str());
  pid_t id = 0;
  const int error = posix_spawn(&id, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  REQUIRE(error == 0);
  std::string shown;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(screen, block.data(), block.size())) > 0;)
    shown.append(block.data(), static_cast<std::size_t>(size));
  waitpid(id, nullptr, 0);
  close(screen);
  return shown;
}

TEST_CASE("no command sends a name's escape or direction codes to a terminal") {
  // An escape sequence, CSI, DEL, the line separators, and all of Unicode's Bidi_Control.
  const auto codes =
      Json::parse(R"(["\u001b[2J", "\u009b", "\u007f", "\u2028", "\u2029", "\u061c", "\u200e", "\u200f",
      "\u202a", "\u202b", "\u202c", "\u202d", "\u202e", "\u2066", "\u2067", "\u2068", "\u2069"])")
          .get<Words>();
  std::string name = "odd";
  for (const std::string& code : codes) name += code;
  const std::string key = Json(name).dump(-1, ' ', true);
  const Desk desk;
  desk.write("shop.toml",
             shop_toml + "[items." + key + "]\nprice = 10\nsell_price = 20\n[markets." + key + "]\n");
  desk.write("weights.csv", "option," + name + "\n" + name + ",1\n");
  desk.write("crowd.toml", "scenario.length = '1d'\nplayers." + key + ".count = 1\n");
  desk.replay(Json{{"type", "buy"}, {"player", name}, {"item", name}, {"market", name}, {"id", name}}.dump());

  std::vector<Words> commands{
      {"check", "shop.toml"},    {"check", name},        {name},
      {"assign", "weights.csv"}, {"audit", "shop.toml"}, {"simulate", "shop.toml", "crowd.toml"}};
  for (const Words& words : {Words{"export"},
                             {"export", "events"},
                             {"export", "candles"},
                             {"events"},
                             {"top"},
                             {"prices"},
                             {"player", name},
                             {"explain", name},
                             {"quote", name + "?"}}) {
    commands.push_back(Desk::on_db(words));
  }
  for (Words words : commands) {
    for (const bool json : {false, true}) {
      if (json) words.emplace_back("--json");
      const std::string shown = shown_on_terminal(desk, words);
      CHECK_MESSAGE(contains(shown, "odd"), shown);
      for (const std::string& code : codes)
        CHECK_MESSAGE(!contains(shown, code), Json(words).dump(-1, ' ', true));
    }
  }
  desk.write("named.toml", "# odd\u202E\n" + shop_toml);
  desk.write("goals.toml",
             "goals.g = { measure = 'price', items = ['potion'], min = 1 }\nchange.items.potion.price = [50, "
             "200]\n");
  const std::string tuned = shown_on_terminal(
      desk, {"tune", "named.toml", "crowd.toml", "goals.toml", "--out", "/dev/stdout", "--force"});
  CHECK_MESSAGE(contains(tuned, "# odd\\xe2\\x80\\xae\r\n"), tuned);
  CHECK(contains(desk.text(Desk::on_db({"export"})), name));
  CHECK(desk.ask_lines({"export"}).at(0)["player"] == name);
}

}  // namespace
}  // namespace ducat::test
