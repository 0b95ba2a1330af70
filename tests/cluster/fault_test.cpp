#include <csignal>
#include <map>
#include <sstream>

#include "cluster/realm.hpp"
#include "store/reader.hpp"

namespace ducat::test {
namespace {

constexpr std::array trader_names{"east", "west", "north"};
constexpr const char* log_stream = "ducat_log_main";

/// What a trader has been told.
struct Ledger {
  std::map<std::string, std::pair<EventNumber, Money>> buys;
  std::map<std::string, int> sales;  ///< how many were begun ("selling"), and how many ended with each code

  explicit Ledger(const std::string& text) {
    std::istringstream in(text);
    for (std::string word; in >> word;) {
      if (word != "bought") {
        ++sales[word];
      } else if (in >> word) {
        in >> buys[word].first >> buys[word].second;
      }
    }
  }
};

struct Zones {
  Realm realm{3};
  std::array<std::unique_ptr<Child>, 3> traders;

  Zones() {
    for (const std::string name : trader_names) realm.scratch.write(name + ".ledger", "");
  }

  void start(std::size_t index) {
    traders[index].reset();
    traders[index] =
        std::make_unique<Child>(std::vector<std::string>{DUCAT_TRADER_FILE, realm.cluster.servers,
                                                         realm.scratch.folder(), trader_names[index]},
                                realm.scratch.path("traders.log"));
  }
  Ledger ledger(const std::string& name) const { return Ledger(realm.scratch.read(name + ".ledger")); }
  void await_trades(const std::string& step, std::initializer_list<std::size_t> indexes = {0, 1, 2}) {
    for (const std::size_t index : indexes) {
      const std::size_t goal = ledger(trader_names[index]).buys.size() + 30;
      const bool trades = comes_true([&] {
        std::this_thread::sleep_for(100ms);
        return ledger(trader_names[index]).buys.size() >= goal;
      });
      REQUIRE_MESSAGE(trades, step, ": ", std::string(trader_names[index]), " is stuck\n",
                      realm.scratch.read("traders.log"));
    }
  }
};

void check_journal(const Zones& zones, const std::string& node) {
  std::map<std::string, Ledger> stored;
  store::Reader reader = store::Reader::open(zones.realm.scratch.path(node + ".db")).value();
  CHECK(reader.verify()->sound());
  reader
      .journal(
          0,
          [&](auto events) {
            for (const store::Event& event : events) {
              Ledger& ledger = stored.try_emplace(event.command.player, "").first->second;
              if (event.command.type == model::EventType::sell) ++ledger.sales["ok"];
              if (event.command.type == model::EventType::buy)
                CHECK(
                    ledger.buys.try_emplace(event.command.id, event.number, event.total.value_or(-1)).second);
            }
            return true;
          })
      .value();
  for (const char* name : trader_names) {
    Ledger told = zones.ledger(name);
    CHECK(stored.at(name).buys == told.buys);
    // Only a kill leaves the outcome of a sale untold.
    CHECK(stored.at(name).sales["ok"] >= told.sales["ok"]);
    CHECK(stored.at(name).sales["ok"] <= told.sales["selling"] - told.sales["unavailable"]);
  }
}

}  // namespace

TEST_CASE("no acknowledged trade is lost or doubled when leaders and nodes are killed and paused" *
          doctest::test_suite("faults") * doctest::skip()) {
  Zones zones;
  NatsServers& servers = zones.realm.servers;
  for (std::size_t index = 0; index < 3; ++index) zones.start(index);
  zones.await_trades("at the start");

  for (std::size_t round = 0; round < 2; ++round) {
    std::size_t leader = servers.leader(log_stream);
    servers.kill(leader);
    zones.start(round);
    zones.await_trades("with the leader and a node killed");
    servers.start(leader);

    leader = servers.leader(log_stream);
    servers.pause(leader);
    zones.await_trades("with the leader paused");
    servers.signal(leader, SIGCONT);
    zones.start(2);
    zones.await_trades("with the old leader back, and a node killed");
  }
  zones.traders[0]->pause();
  zones.await_trades("with a node paused", {1, 2});
  std::this_thread::sleep_for(5s);  // past its node_timeout
  zones.traders[0]->signal(SIGCONT);
  zones.await_trades("with that node back");

  for (const auto& trader : zones.traders) trader->signal(SIGTERM);
  for (const auto& trader : zones.traders) CHECK(trader->finish());
  std::vector<Economy> nodes;
  nodes.reserve(3);
  for (const char* name : trader_names) nodes.push_back(zones.realm.open(name));
  CHECK(hashes_agree(nodes[0], nodes[1]));
  CHECK(hashes_agree(nodes[0], nodes[2]));
  for (Economy& node : nodes) node.close().value();
  for (const char* name : trader_names) check_journal(zones, name);
}

TEST_CASE("a silent node's players are logged out, and come back with it") {
  Realm realm;
  const Economy witness = realm.open("witness");
  const Child trader({DUCAT_TRADER_FILE, realm.cluster.servers, realm.scratch.folder(), "east"},
                     realm.scratch.path("log"));
  REQUIRE(comes_true([&] { return witness.status()->online == 1; }));
  trader.pause();
  CHECK(comes_true([&] { return witness.status()->online == 0; }));
  CHECK(witness.status()->cluster.nodes.size() == 1);
  trader.signal(SIGCONT);
  CHECK(comes_true([&] { return witness.status()->online == 1; }));
}

}  // namespace ducat::test
