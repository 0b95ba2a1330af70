// A node leaves its host's process as it was.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "cluster/realm.hpp"

namespace ducat::test {
namespace {

std::atomic<int> sigpipes = 0;

void count_sigpipe(int, siginfo_t*, void*) { ++sigpipes; }

int draw() {
  return std::rand();  // NOLINT: the host's generator is what is tested
}

void seed() {
  std::srand(7);  // NOLINT: as above
}

/// The threads to which the system may give a signal that is sent to the process.
std::vector<std::string> threads_taking_signals() {
  std::uint64_t wanted = 0;
  for (const int number : {SIGHUP, SIGINT, SIGUSR1, SIGPIPE, SIGALRM, SIGTERM, SIGCHLD})
    wanted |= std::uint64_t{1} << (number - 1);
  std::vector<std::string> takers;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::ifstream status(task.path() / "status");
    // One that is ending shows no threads and no mask.
    for (std::string line; std::getline(status, line) && line != "Threads:\t0";) {
      if (line.starts_with("SigBlk:") && (std::stoull(line.substr(7), nullptr, 16) & wanted) != wanted)
        takers.push_back(task.path().filename());
    }
  }
  return takers;
}

}  // namespace

TEST_CASE("the host keeps its rand(), its SIGPIPE handler and its signals" * doctest::test_suite("host") *
          doctest::skip()) {
  seed();
  std::vector<int> expected(10);
  for (int& number : expected) number = draw();
  seed();
  struct sigaction action {};
  action.sa_sigaction = count_sigpipe;
  action.sa_flags = SA_SIGINFO;
  REQUIRE(sigaction(SIGPIPE, &action, nullptr) == 0);
  std::size_t drawn = 0;
  const auto check_host = [&](const std::string& stage) {
    INFO(stage);
    CHECK(draw() == expected.at(drawn++));
    REQUIRE(sigaction(SIGPIPE, nullptr, &action) == 0);
    CHECK((action.sa_sigaction == count_sigpipe && (action.sa_flags & SA_SIGINFO) != 0));
    CHECK(sigpipes == 0);
    CHECK(threads_taking_signals() == std::vector{std::to_string(gettid())});
  };

  // Only with TLS do libnats's writes raise SIGPIPE.
  const Certificate certificate;
  Realm realm(1, certificate.settings("sesame"));
  realm.cluster.servers = realm.servers.urls("tls://zone:sesame@localhost");
  realm.cluster.ca_file = realm.cluster.certificate_file = certificate.file;
  realm.cluster.key_file = certificate.key;
  realm.cluster.timeout = 2s;
  check_host("before");
  {
    Economy node = realm.open("east");
    REQUIRE(comes_to_trade(node));
    check_host("open");
    realm.servers.restart(certificate.settings("sesame"));
    REQUIRE(comes_to_trade(node));
    check_host("reconnected by libnats");
    realm.servers.restart(certificate.settings("barley"));
    REQUIRE(comes_to_say(node, "cannot connect to NATS"));
    realm.servers.restart(certificate.settings("sesame"));
    REQUIRE(comes_to_trade(node));
    check_host("dialled again");
    realm.servers.kill(0);
  }
  check_host("closed on a broken connection");
  REQUIRE(raise(SIGPIPE) == 0);
  CHECK(sigpipes == 1);
}

}  // namespace ducat::test
