#include <filesystem>

#include "cluster/realm.hpp"
#include "store/sqlite.hpp"

namespace ducat::test {

TEST_CASE("a single server's database founds a cluster, and then belongs to it") {
  Realm realm;
  for (const char* name : {"east.db", "stranger.db"}) {
    Economy alone = Economy::open({realm.file, realm.scratch.path(name)}).value();
    alone.login(*alone.player("ann")).value();
    CHECK(buy(alone, "potion", 1, "old"));
  }
  Economy east = realm.open("east"), west = realm.open("west");
  CHECK(potion_price(west) == 101);
  CHECK(west.status()->online == 0);
  CHECK(buy(west, "potion", 1, "old")->duplicate);
  CHECK(contains(realm.refusal("stranger"), "another economy"));
  east.close().value();
  CHECK(Economy::open({realm.file, realm.scratch.path("east.db")}).code() == Code::bad_database);
  CHECK(contains(run_ducat({"freeze", "ore", "--db", realm.scratch.path("east.db")}).err,
                 "belongs to a cluster"));
  realm.cluster.realm = "mian";
  CHECK(contains(realm.refusal("east"), "no realm mian"));
  for (const char* stream : {"ducat_log_mian", "ducat_snapshots_mian"}) {
    jsStreamInfo* info = nullptr;
    CHECK(js_GetStreamInfo(&info, BareClient(realm.cluster.servers).jetstream.get(), stream, nullptr,
                           nullptr) == NATS_NOT_FOUND);
    jsStreamInfo_Destroy(info);
  }
}

TEST_CASE("a realm is founded again from one node's database") {
  Realm realm;
  Economy before = realm.open("east");
  CHECK(buy(before, "potion", 1, "old"));
  before.close().value();
  store::Connection(realm.scratch.path("east.db"), store::Access::write).execute("DELETE FROM cluster");
  realm.cluster.realm = "again";
  Economy east = realm.open("east"), west = realm.open("west");
  CHECK(buy(west, "potion", 1, "old")->duplicate);
  CHECK(buy(west, "potion")->total == 101);
  CHECK(hashes_agree(east, west));
}

TEST_CASE("new and long-absent nodes catch up from a snapshot, once the stream is trimmed") {
  Realm realm;
  realm.cluster.snapshot_bytes = 1;
  Economy east = realm.open("east");
  realm.open("absent").close().value();
  const auto left_at = static_cast<std::uint64_t>(east.status()->cluster.position);
  CHECK(buy(east, "potion"));
  const auto streams = realm.streams();
  const std::vector<Line> refused(500, {*east.item("pelt")});
  REQUIRE(comes_true([&] {
    CHECK(east.buy(*east.player("ann"), refused).code() == Code::not_traded);
    return streams->extent()->first > left_at + 1;
  }));
  for (const char* name : {"new", "absent"}) {
    const Economy late = realm.open(name);
    CHECK(potion_price(late) == 101);
    CHECK(hashes_agree(east, late));
  }
  CHECK(run_ducat({"verify", "--db", realm.scratch.path("absent.db")}).exit_code == 0);
}

TEST_CASE("a node whose state differs is turned away, and the others trade on") {
  Realm realm;
  Economy east = realm.open("east");
  realm.open("west").close().value();
  {
    store::Connection db(realm.scratch.path("west.db"), store::Access::write);
    db.execute("CREATE TEMP TABLE kept AS SELECT * FROM cluster; DELETE FROM cluster");
    Options alone({}, realm.scratch.path("west.db"));
    alone.clock = [] { return Instant(); };
    Economy::open(alone)->freeze({"ore"}).value();
    db.execute("INSERT INTO cluster SELECT * FROM kept");
  }
  CHECK(contains(realm.refusal("west"), "state hash differs"));
  CHECK(buy(east, "ore"));
  std::filesystem::remove(realm.scratch.path("west.db"));
  CHECK(hashes_agree(east, realm.open("west")));
}

TEST_CASE("a node stops when another takes its name") {
  Realm realm;
  Economy first = realm.open("east");
  Options twin = realm.options("twin");
  twin.cluster.node = "east";
  Economy second = Economy::open(twin).value();
  CHECK(comes_true([&] { return realm.has_logged("another process has joined as east"); }));
  CHECK(buy(first, "ore").code() == Code::unavailable);
  CHECK(buy(second, "ore"));
}

TEST_CASE("a node stops when the stream has lost what it applied") {
  Realm realm;
  realm.open("east").close().value();
  const auto streams = realm.streams();
  const cluster::Position last = streams->extent()->last;
  REQUIRE(js_DeleteStream(BareClient(realm.cluster.servers).jetstream.get(), "ducat_log_main", nullptr,
                          nullptr) == NATS_OK);
  const auto remade = realm.streams();
  for (cluster::Position position = 0; position < last; ++position) remade->append("other");
  CHECK(contains(realm.refusal("east"), "NATS has lost messages"));
}

TEST_CASE("an incompatible cluster and bad options are refused") {
  Realm realm;
  const BareClient started(realm.cluster.servers);
  realm.streams()->shelve("latest", "\x7f").value();
  CHECK(contains(realm.refusal("east"), "incompatible version"));
  realm.cluster.realm = "other";
  realm.cluster.replicas = 3;
  CHECK(contains(realm.refusal("east"), "replicas = 1"));
  realm.cluster.realm = "a.b";
  CHECK(contains(realm.refusal("east"), "bad_argument: cluster.realm"));
  CHECK(!std::filesystem::exists(realm.scratch.path("east.db")));
}

TEST_CASE("a password and TLS are used, and the password is kept nowhere") {
  const Certificate certificate;
  Realm realm(1, certificate.settings("sesame"));
  realm.cluster.servers = realm.servers.urls("tls://zone:sesame@localhost");
  realm.cluster.ca_file = realm.cluster.certificate_file = certificate.file;
  realm.cluster.key_file = certificate.key;
  Economy node = realm.open("east");
  CHECK(buy(node, "ore"));
  const std::string status = run_ducat({"status", "--json", "--db", realm.scratch.path("east.db")}).out;
  CHECK(contains(status, "staleness_ms"));
  std::string seen = status + *node.metrics();
  node.close().value();

  realm.cluster.ca_file.clear();
  const std::string untrusted = realm.refusal("west");
  CHECK(untrusted.starts_with("permission_denied"));
  CHECK_MESSAGE(contains(untrusted, "signed certificate"), untrusted);
  realm.cluster.ca_file = certificate.file;
  realm.cluster.servers = realm.servers.urls("tls://zone:sesame@127.0.0.1");
  const std::string misnamed = realm.refusal("west");
  CHECK_MESSAGE(contains(misnamed, "mismatch"), misnamed);
  realm.cluster.servers = realm.servers.urls("tls://zone:sesame2@localhost");
  const std::string wrong = realm.refusal("west");
  CHECK(wrong.starts_with("permission_denied"));
  CHECK(!contains(seen + untrusted + misnamed + wrong + realm.scratch.read("east.db"), "sesame"));
  CHECK(!realm.has_logged("sesame"));
}

}  // namespace ducat::test
