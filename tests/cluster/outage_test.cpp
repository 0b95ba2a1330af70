// A node says why NATS will not serve it, and comes back by itself when NATS does.
#include <filesystem>

#include "cluster/realm.hpp"
#include "store/sqlite.hpp"

namespace ducat::test {
namespace {

std::string password(const std::string& word) {
  return "authorization { user: zone, password: " + word + " }";
}

/// Opens a node while the server is down, and starts the server.
Economy open_in_outage(Realm& realm, const std::string& name) {
  realm.servers.kill(0);
  realm.cluster.join_timeout = 1s;
  Economy node = realm.open(name);
  realm.cluster.join_timeout = 90s;
  CHECK(!node.status()->available);
  realm.servers.start(0);
  return node;
}

}  // namespace

TEST_CASE("a node dials again after NATS has refused its password") {
  Realm realm(1, password("sesame"));
  realm.cluster.servers = realm.servers.urls("nats://zone:sesame@127.0.0.1");
  realm.cluster.timeout = 2s;
  Economy node = realm.open("east");
  REQUIRE(comes_true([&] { return bool(buy(node, "potion", 1, "before")); }));
  realm.servers.restart(password("barley"));
  REQUIRE(comes_to_say(node, "cannot connect to NATS: Authentication"));
  realm.servers.restart(password("sesame"));
  REQUIRE(comes_true([&] { return bool(buy(node, "potion", 1, "after")); }));
  CHECK(potion_price(node) == 103);
  CHECK(!realm.has_logged("sesame"));
}

TEST_CASE("at max_file_store a node gives the server's reason, and trades again once there is room") {
  for (const std::size_t servers : {1U, 3U}) {
    CAPTURE(servers);
    Realm realm(servers, "jetstream { max_file_store: 2MB }");
    realm.cluster.timeout = 2s;
    Economy east = realm.open("east"), west = realm.open("west");
    const std::vector<Line> bulky(500, {*east.item("pelt")});
    const std::string reason = "NATS says \"insufficient resources\"";
    REQUIRE(comes_true([&] {
      CHECK(!east.buy(*east.player("ann"), bulky));
      return realm.has_logged(reason);
    }));
    REQUIRE(comes_to_say(east, "max_file_store"));
    REQUIRE(comes_to_say(west, "max_file_store"));
    const Result<Receipt> in_east = buy(east, "potion"), in_west = buy(west, "potion");
    REQUIRE((in_east.code() == Code::unavailable && in_west.code() == Code::unavailable));
    // A lone server tells every node. The leader of several tells one, and steps down.
    CHECK(int{contains(in_east.error().message(), reason)} +
              int{contains(in_west.error().message(), reason)} >=
          (servers == 1 ? 2 : 1));

    realm.servers.restart("jetstream { max_file_store: 100MB }");
    CHECK(comes_to_trade(east));
    CHECK(comes_to_trade(west));
  }
}

TEST_CASE("a node with a database opens while NATS is down, quotes, and joins later") {
  Realm realm;
  {
    Economy east = realm.open("east"), west = realm.open("west");
    CHECK(buy(east, "potion", 1, "old"));
    east.close().value();
    CHECK(buy(west, "potion"));
    CHECK(west.apply(realm.scratch.write("more.toml", std::string(realm_file) + "[items.gem]\nprice = 7\n")));
  }
  realm.servers.kill(0);
  realm.cluster.join_timeout = 1s;
  CHECK(realm.refusal("new").starts_with("unavailable"));
  CHECK(!std::filesystem::exists(realm.scratch.path("new.db")));

  Economy east = realm.open("east");
  CHECK(potion_price(east) == 101);
  CHECK(buy(east, "potion").code() == Code::unavailable);
  CHECK(buy(east, "potion", 1, "old")->duplicate);
  CHECK(east.login(*east.player("ann")).code() == Code::timed_out);
  CHECK(contains(east.status()->problem, "has not joined the cluster; cannot connect to NATS"));
  CHECK(east.status()->cluster.staleness >= 2s);
  CHECK(run_ducat({"status", "--db", realm.scratch.path("east.db")}).exit_code != 0);
  CHECK(comes_true([&] { return realm.has_alerted(AlertKind::cluster_lost); }));
  CHECK(!realm.has_logged("differs from the cluster's economy"));
  CHECK(realm.open("west").close());

  realm.servers.start(0);
  REQUIRE(comes_true([&] { return realm.has_alerted(AlertKind::cluster_regained); }));
  CHECK(realm.has_logged("differs from the cluster's economy"));
  CHECK(buy(east, "potion")->total == 103);
  CHECK(east.status()->online == 1);
  realm.cluster.join_timeout = 90s;
  CHECK(hashes_agree(east, realm.open("west")));
}

TEST_CASE("a node that joins late is checked as one that opens is") {
  Realm realm;
  {
    Economy east = realm.open("east");
    CHECK(buy(east, "potion"));
  }
  std::string reason;
  SUBCASE("a mistyped realm") {
    realm.cluster.realm = "mian";
    reason = "no realm mian";
  }
  SUBCASE("another economy") {
    realm.cluster.realm = "other";
    realm.open("stranger").close().value();
    reason = "another economy";
  }
  SUBCASE("another protocol") {
    realm.streams()->shelve("latest", "\x7f").value();
    reason = "incompatible version";
  }
  SUBCASE("a stream that ends too soon") {
    REQUIRE(js_DeleteStream(BareClient(realm.cluster.servers).jetstream.get(), "ducat_log_main", nullptr,
                            nullptr) == NATS_OK);
    realm.cluster.join_timeout = 1s;
    CHECK(contains(realm.refusal("east"), "NATS has lost messages"));
    reason = "NATS has lost messages";
  }
  const cluster::Position last = realm.streams()->extent()->last;
  Economy east = open_in_outage(realm, "east");
  REQUIRE(comes_to_say(east, reason));
  CHECK(buy(east, "potion").code() == Code::unavailable);
  CHECK(potion_price(east) == 101);
  east.close().value();
  CHECK(realm.streams()->extent()->last == last);
}

TEST_CASE("a node that joins late stops if the stream is trimmed past it") {
  Realm realm;
  realm.open("east").close().value();
  realm.open("west").close().value();
  realm.streams()->trim_log(realm.streams()->extent()->last).value();
  CHECK(comes_to_say(open_in_outage(realm, "east"), "trimmed past its place"));
}

TEST_CASE("a node that joins late with a state that differs makes no trade") {
  Realm realm;
  Economy east = realm.open("east");
  realm.open("west").close().value();
  {
    store::Connection db(realm.scratch.path("west.db"), store::Access::write);
    db.execute("CREATE TEMP TABLE kept AS SELECT * FROM cluster; DELETE FROM cluster");
    Options alone({}, realm.scratch.path("west.db"));
    alone.clock = [] { return Instant(); };
    Economy::open(alone)->freeze({"pelt"}).value();
    db.execute("INSERT INTO cluster SELECT * FROM kept");
  }
  // It is kept out until the other node is back to compare with.
  Options locked_out = realm.options("west");
  locked_out.cluster.join_timeout = 1s;
  realm.servers.restart("max_connections: 1");
  REQUIRE(comes_to_trade(east));
  Economy west = Economy::open(locked_out).value();
  realm.servers.reload("");
  CHECK(comes_true([&] {
    CHECK(!buy(west, "potion"));
    return contains(west.status()->problem, "state hash differs");
  }));
  CHECK(buy(east, "potion")->total == 100);
}

}  // namespace ducat::test
