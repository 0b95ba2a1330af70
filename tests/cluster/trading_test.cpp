#include <csignal>
#include <future>

#include "c_api/shop.hpp"
#include "cluster/realm.hpp"

namespace ducat::test {

TEST_CASE("with 1,000 in stock and two nodes selling 600 each, exactly 1,000 sell") {
  Realm realm;
  auto opening = std::async(std::launch::async, [&] { return Economy::open(realm.options("west")); });
  Economy east = realm.open("east"), west = opening.get().value();
  std::atomic<int> sold = 0, refused = 0;
  const auto count = [&](const Result<Receipt>& sale) {
    if (sale) ++sold;
    if (sale.code() == Code::limit_reached) ++refused;
  };
  std::jthread blocking([&] {
    for (int order = 0; order < 600; ++order) count(buy(west, "ore"));
  });
  for (int order = 0; order < 600; ++order)
    east.buy_async(*east.player("bob"), {{*east.item("ore")}}, {}, count).value();
  blocking.join();
  CHECK(hashes_agree(east, west));
  east.close().value();
  CHECK(sold == 1000);
  CHECK(refused == 200);
}

TEST_CASE("every kind of event reaches the other node, whatever its clock says") {
  Realm realm;
  Economy east = realm.open("east");
  Options skewed = realm.options("west");
  skewed.clock = [] { return Instant(24h * 365 * 200); };
  Economy west = Economy::open(skewed).value();
  const Player bob = *west.player("bob"), ann = *east.player("ann");
  const Item potion = *east.item("potion");

  CHECK(buy(east, "potion", 1, "a")->total == 100);
  CHECK(buy(west, "potion", 1, "b")->total == 101);
  CHECK(buy(west, "potion", 1, "a")->duplicate);
  CHECK(buy(west, "potion", 2, "a").code() == Code::id_conflict);
  CHECK(east.receipt("b")->total == 101);
  CHECK(east.receipt("c").code() == Code::unknown_order);
  CHECK(east.refund("b")->total == 101);

  const Offer offer = *east.offer(Side::buy, ann, {potion});
  CHECK(buy(west, "potion", 5));
  CHECK(east.take(offer, {{potion}}, at_most(1)).code() == Code::price_changed);
  const std::vector<Line> all{{potion, offer.lines[0].quantity}};
  CHECK(east.take(offer, all, Terms{}.with_id("t"))->total == 101 * all[0].quantity);
  CHECK(east.take(offer, all, Terms{}.with_id("t"))->duplicate);
  CHECK(east.take(offer, all, Terms{}.with_id("u")).code() == Code::too_many);

  const EventNumber before = east.status()->last_event;
  CHECK(west.complete(bob, *west.mission("rats")));
  CHECK(west.add_stat(bob, *west.stat("gold"), 5));
  CHECK(west.join(bob, *west.group("reds")));
  CHECK(west.add_influence(*west.group("reds"), 3));
  CHECK(west.import_players({{"cy", {{"gold", 1}}}}));
  CHECK(west.forget(bob));
  CHECK(west.login(bob).code() == Code::bad_handle);
  CHECK(west.apply(realm.scratch.write("more.toml", std::string(realm_file) + "[items.gem]\nprice = 7\n")));
  CHECK(run_ducat({"freeze", "ore", "--db", realm.scratch.path("west.db")}).exit_code == 0);
  CHECK(buy(east, "ore").code() == Code::frozen);
  CHECK(buy(east, "gem")->event == before + 9);
  CHECK(hashes_agree(east, west));
  CHECK(west.now() < std::chrono::system_clock::now() + 1h);

  const Outcome status = run_ducat({"status", "--db", realm.scratch.path("east.db")});
  CHECK(status.exit_code == 0);
  CHECK(contains(status.out, "west: "));
  CHECK(contains(status.out, "behind"));
}

TEST_CASE("an import of many players reaches the other node, once") {
  Realm realm;
  Economy east = realm.open("east"), west = realm.open("west");
  std::vector<ImportedPlayer> players(1300);
  for (std::size_t index = 0; index < players.size(); ++index) players[index].name = std::to_string(index);
  CHECK(east.import_players(players));
  CHECK(east.status()->players == 1300);
  CHECK(west.import_players(players));
  CHECK(west.status()->last_event == 1 + 1300);
}

TEST_CASE("a C host joins, trades by callback and sees the nodes") {
  Realm realm;
  Economy east = realm.open("east");
  CHECK(buy(east, "potion"));
  const std::string database = realm.scratch.path("west.db");
  const ducat_cluster_options cluster{
      .size = sizeof cluster, .servers = realm.cluster.servers.c_str(), .node = "west", .timeout_ms = 60'000};
  const ducat_options options{.size = sizeof options, .database_file = database.c_str(), .cluster = &cluster};
  CShop west(options);
  const ducat_line line = c_line(west.potion, 1);
  west.terms.id = "c";
  std::atomic<Money> paid = 0;
  const auto done = [](void* user, ducat_code, const ducat_receipt* receipt, const char*) {
    *static_cast<std::atomic<Money>*>(user) = receipt != nullptr ? receipt->total : -1;
  };
  CHECK_OK(ducat_buy_async(west.economy, west.alice, &line, 1, &west.terms, done, &paid));
  CHECK_OK(ducat_find_receipt(west.economy, "c", &west.receipt));
  CHECK(west.receipt.total == 101);
  const ducat_cluster_status* const seen = west.status().cluster;
  REQUIRE((seen != nullptr && seen->node_count == 2));
  CHECK(std::string(seen->nodes[0]->name) == "east");
  CHECK_OK(ducat_close(west.economy));
  CHECK(paid == 101);
}

TEST_CASE("a node that is cut off quotes, refuses trades, and settles the order that timed out") {
  Realm realm;
  realm.cluster.timeout = 2s;
  Economy node = realm.open("east");
  REQUIRE(comes_true([&] { return bool(buy(node, "potion", 1, "first")); }));
  realm.servers.pause(0);
  // It is `unavailable` instead if a heartbeat was ahead of it, since it was then never sent.
  const Code open_order = buy(node, "potion", 1, "second").code();
  CHECK((open_order == Code::timed_out || open_order == Code::unavailable));
  REQUIRE(comes_true([&] { return realm.has_logged("cut off"); }));
  CHECK(!node.status()->available);
  CHECK(node.status()->cluster.staleness >= 2s);
  CHECK(potion_price(node) == 101);
  CHECK(buy(node, "potion").code() == Code::unavailable);
  CHECK(buy(node, "potion", 1, "first")->duplicate);
  CHECK(buy(node, "potion", 1, "second").code() == open_order);

  realm.servers.signal(0, SIGCONT);
  REQUIRE(comes_true([&] { return node.status()->available; }));
  CHECK(bool(node.receipt("second")) == (open_order == Code::timed_out));
  CHECK(comes_true([&] { return bool(buy(node, "potion", 1, "second")); }));
  CHECK(node.status()->last_event == 3);
}

TEST_CASE("a node that cannot read says why, and sends its players' logins and logouts when it can") {
  Realm realm;
  realm.cluster.timeout = 1s;
  Economy node = realm.open("east");
  const Player ann = *node.player("ann"), bob = *node.player("bob"), cy = *node.player("cy");
  REQUIRE(comes_true([&] { return bool(node.login(ann)); }));
  realm.servers.kill(0);
  REQUIRE(comes_true([&] { return !node.status()->available; }));
  CHECK(node.logout(ann).code() == Code::timed_out);
  CHECK(node.login(bob).code() == Code::timed_out);
  CHECK(node.login(cy).code() == Code::timed_out);
  CHECK(comes_true([&] { return realm.has_logged("this node keeps trying"); }));
  CHECK(contains(node.status()->problem, "cannot read the stream"));

  realm.servers.start(0);
  REQUIRE(comes_true([&] { return bool(buy(node, "ore")); }));
  CHECK(node.status()->online == 2);
}

#ifdef DUCAT_LUA_MODULE
TEST_CASE("a Lua host joins, trades without waiting and sees the nodes") {
  Realm realm;
  Economy east = realm.open("east");
  CHECK(buy(east, "potion"));
  const std::string script = DUCAT_SOURCE_DIR "/tests/cluster/west.lua";
  Child west({"luajit", script, DUCAT_LUA_MODULE, realm.cluster.servers, realm.scratch.path("west.db")},
             realm.scratch.path("log"));
  const bool passed = west.finish();
  REQUIRE_MESSAGE(passed, realm.scratch.read("log"));
  CHECK(east.receipt("lua")->total == 101);
}
#endif

TEST_CASE("copies of old messages and foreign bytes change nothing") {
  Realm realm;
  Economy node = realm.open("east");
  CHECK(buy(node, "ore")->event == 2);
  const BareClient client(realm.cluster.servers);
  const auto publish = [&](const char* bytes, int length) {
    REQUIRE(js_Publish(nullptr, client.jetstream.get(), "ducat.main.log", bytes, length, nullptr, nullptr) ==
            NATS_OK);
  };
  const auto last = static_cast<std::uint64_t>(node.status()->cluster.position);
  for (std::uint64_t position = 1; position <= last; ++position) {
    natsMsg* old = nullptr;
    REQUIRE(js_GetMsg(&old, client.jetstream.get(), "ducat_log_main", position, nullptr, nullptr) == NATS_OK);
    publish(natsMsg_GetData(old), natsMsg_GetDataLength(old));
    natsMsg_Destroy(old);
  }
  publish("hello", 5);
  CHECK(buy(node, "ore")->event == 3);
}

TEST_CASE("players are online through one node, and go offline with it") {
  Realm realm;
  Economy east = realm.open("east"), west = realm.open("west");
  east.login(*east.player("ann")).value();
  west.login(*west.player("ann")).value();
  east.logout(*east.player("ann")).value();
  CHECK(east.status()->online == 1);
  CHECK(east.status()->cluster.nodes.at(1).online == 1);
  west.close().value();
  CHECK(comes_true([&] { return east.status()->online == 0; }));
}

}  // namespace ducat::test
