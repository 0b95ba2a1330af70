#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>

#include "cluster.inc"
#include "cluster/realm.hpp"
#include "embedding.inc"

namespace ducat::test {

TEST_CASE("the cluster guide's samples, with default options on three servers") {
  Realm realm(3);
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(realm.scratch.folder());
  Economy east = open_zone("east", realm.cluster.servers).value();
  Economy west = open_zone("west", realm.cluster.servers).value();
  std::filesystem::current_path(before);

  std::promise<Result<Receipt>> told;
  buy_without_waiting(east, *east.player("ann"), *east.item("potion"), 150, "first",
                      [&](const Result<Receipt>& outcome) { told.set_value(outcome); });
  CHECK(told.get_future().get()->total == 100);
  CHECK(west.receipt("first")->total == 100);
  CHECK(potion_price(west) == 101);
}

TEST_CASE("the guide's NATS configuration syncs every write, and suits the installed server as it says") {
  std::ifstream guide(DUCAT_SOURCE_DIR "/docs/cluster.md");
  std::string line, sample, without_sync;
  while (std::getline(guide, line) && line != "```conf") continue;
  while (std::getline(guide, line) && line != "```") {
    sample += line + '\n';
    if (!contains(line, "sync_interval: always")) without_sync += line + '\n';
  }
  REQUIRE(sample != without_sync);

  const Scratch scratch;
  // With -t the server only reads the file.
  const auto is_accepted = [&](const std::string& settings) {
    return Child({DUCAT_NATS_SERVER, "-t", "-c", scratch.write("nats.conf", settings)}, scratch.path("log"))
        .finish();
  };
  REQUIRE(Child({DUCAT_NATS_SERVER, "--version"}, scratch.path("version")).finish());
  CHECK(is_accepted(without_sync));
  CHECK(is_accepted(sample) == !contains(scratch.read("version"), "v2.9."));
}

TEST_CASE("the embedding guide's shop charges and delivers once for an order that timed out") {
  Realm realm;
  realm.cluster.timeout = 1s;
  Economy node = realm.open("east");
  Character ann{.gold = 1000, .free_slots = 2, .player = *node.player("ann")};
  Purchase purchase{"order", *node.item("potion"), 5, 600};
  // An order that a heartbeat was ahead of is never sent.
  REQUIRE(comes_true([&] {
    if (!buy(node, "ore")) return false;
    realm.servers.pause(0);
    const Code first = buy_and_deliver(node, ann, purchase);
    CHECK(buy_and_deliver(node, ann, purchase) == first);
    CHECK(ann.gold == (first == Code::timed_out ? 400 : 1000));
    realm.servers.signal(0, SIGCONT);
    return first == Code::timed_out;
  }));
  CHECK(comes_true([&] { return buy_and_deliver(node, ann, purchase) == Code::ok; }));
  CHECK(buy_and_deliver(node, ann, purchase) == Code::ok);
  CHECK(ann.gold == 1000 - 201);
  CHECK(ann.free_slots == 0);
  CHECK(potion_price(node) == 103);
}

}  // namespace ducat::test
