#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <sys/resource.h>

#include <csignal>

#include "cli/server.hpp"

using namespace ducat::test;

namespace {

/// While it lasts, this process and those that it starts cannot write past that size in any file.
class FullDisk {
 public:
  explicit FullDisk(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit lowered{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lowered);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

}  // namespace

TEST_CASE("while the disk is full, status says so and changes are refused") {
  const Desk desk;
  ducat::Economy server = open_server(desk);
  REQUIRE(server.flush());  // or the opening's own commit could meet the full disk before the trade
  ducat::EventNumber waiting = 0;
  {
    const FullDisk full(4'096);  // Too small for a page of the log, yet enough for the command's output.
    waiting = server.buy(server.player("ann").value(), server.item("potion").value()).value().event;
    REQUIRE(server.flush().code() == ducat::Code::unavailable);
    const Outcome status = desk.run(Desk::on_db({"status"}));
    CHECK(status.exit_code == 1);
    CHECK(contains(status.out, "unavailable: " + server.status().value().problem));
    CHECK(desk.ask({"metrics"})["metrics"]["ducat_available"] == 0);
    CHECK(desk.error(Desk::on_db({"freeze", "--all"})) == "unavailable");
  }
  REQUIRE(server.wait_durable(waiting, std::chrono::minutes(1)));
  CHECK(desk.ask({"status"})["controls"].empty());
  CHECK(desk.ask({"quote", "potion"})["total"] == 101);
}

TEST_CASE("a replay that fills the disk stores nothing") {
  const Desk desk;
  desk.replay("");
  std::string events;
  for (int player = 0; player < 3000; ++player)
    events += Json{{"type", "login"}, {"player", player}}.dump() + '\n';
  desk.write("logins.jsonl", events);
  {
    const FullDisk full(40'000);
    CHECK(desk.run(Desk::on_db({"replay", "shop.toml", "logins.jsonl"})).exit_code == 1);
  }
  CHECK(desk.ask({"verify"})["events"] == 1);
}

TEST_CASE("a server that does not answer is not well") {
  const Desk desk;
  const ducat::Economy server = open_server(desk);
  // In the socket's place, one that takes connections and never reads them.
  sockaddr_un address{.sun_family = AF_UNIX};
  desk.path("game.db-socket").copy(address.sun_path, sizeof address.sun_path - 1);
  REQUIRE(unlink(address.sun_path) == 0);
  const int deaf = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  REQUIRE(bind(deaf, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  REQUIRE(listen(deaf, 1) == 0);
  const Outcome outcome = desk.run(Desk::on_db({"status"}));
  close(deaf);
  CHECK(outcome.exit_code == 1);
  CHECK(contains(outcome.out, "does not answer"));
}

TEST_CASE("a leap is held back until confirm-leap") {
  const Desk desk;
  ducat::Economy server = open_server(desk);
  const ducat::Instant later = opening + std::chrono::hours(24 * 90);
  server.tick(later).value();
  const Outcome held = desk.run(Desk::on_db({"status"}));
  CHECK(held.exit_code == 1);
  CHECK(contains(held.out, "confirm-leap"));
  CHECK(server.now() < later);
  CHECK(desk.ask({"confirm-leap"})["live"] == true);
  server.tick(later).value();
  CHECK(server.now() == later);
  CHECK(desk.ask({"status"})["ok"] == true);
}
