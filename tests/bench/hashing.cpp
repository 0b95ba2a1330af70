// How long trades wait while a cluster's node hashes the large economy.
#include "bench.hpp"

#ifdef DUCAT_BENCH_CLUSTER

#include <thread>

#include "cluster/servers/servers.hpp"
#include "waits.hpp"

namespace bench {
namespace {

void await_hash(const Game& game) {
  const std::int64_t position = game.economy.status()->cluster.hash_position;
  const Clock::time_point deadline = Clock::now() + std::chrono::minutes(1);
  while (game.economy.status()->cluster.hash_position == position) {
    if (Clock::now() > deadline) throw std::runtime_error("the node has not hashed its state for a minute");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace

Figures cluster_hashing(const Setting& setting) {
  // One server and no snapshots, so that little else holds a trade up.
  const ducat::test::NatsServers servers(setting.folder, 1);
  Game game(setting, {.name = "hashing",
                      .items = setting.scaled(100'000),
                      .stored = true,
                      .start = system_time(),
                      .cluster = {.servers = servers.urls(),
                                  .replicas = 1,
                                  .timeout = std::chrono::minutes(1),
                                  .hash_interval = std::chrono::seconds(setting.quick ? 1 : 3),
                                  .snapshot_bytes = std::int64_t{1} << 30}});
  game.populate(setting.scaled(1'000'000));
  game.economy.flush().value();
  // The first hash may have begun before the trades did.
  const Longest longest = longest_waits(game, true, [&] {
    for (int i = 0; i < (setting.quick ? 1 : 2); ++i) await_hash(game);
  });
  return {{"longest_trade_in_hash_ms", longest.trade_ms}, {"longest_pause_in_hash_ms", longest.nothing_ms}};
}

}  // namespace bench

#endif
