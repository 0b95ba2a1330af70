// Trades through three JetStream servers on loopback, beside bare publishes to a stream like the log.
#include "bench.hpp"

#ifdef DUCAT_BENCH_CLUSTER

#include <condition_variable>
#include <fstream>

#include "cluster/servers/servers.hpp"

namespace bench {
namespace {

constexpr const char* bare_subject = "ducat.bare.log";
constexpr std::size_t window = 4096;

void expect_nats(natsStatus status) {
  if (status != NATS_OK) throw std::runtime_error(natsStatus_GetText(status));
}

/// Calls `start(done)` that many times, with at most a window's worth unfinished. Returns the rate.
template <class Start>
double pipelined(std::size_t count, const Start& start) {
  std::mutex mutex;
  std::condition_variable progress;
  std::size_t finished = 0;
  const auto done = [&] {
    const std::lock_guard lock(mutex);
    if (++finished % 256 == 0 || finished == count) progress.notify_one();
  };
  const auto await = [&](std::size_t goal) {
    std::unique_lock lock(mutex);
    progress.wait(lock, [&] { return finished >= goal; });
  };
  return static_cast<double>(count) / seconds([&] {
           for (std::size_t index = 0; index < count; ++index) {
             if (index >= window) await(index - window + 1);
             start(done);
           }
           await(count);
         });
}

template <class Call>
double median_microseconds(std::size_t count, const Call& call) {
  std::vector<double> times(count);
  for (double& time : times) time = 1e6 * seconds(call);
  return median(times);
}

}  // namespace

Figures cluster_trades(const Setting& setting) {
  const ducat::test::NatsServers servers(setting.folder, 3);
  ducat::Options options(setting.folder / "economy.toml", setting.folder / "node.db");
  std::ofstream(options.economy_file)
      << "[items.potion]\nprice = 100\n[rules.demand]\ntype = 'demand'\nper_buy = 1.000001\n";
  options.stall_timeout = std::chrono::minutes(1);
  options.cluster = {
      .servers = servers.urls(), .timeout = std::chrono::minutes(1), .join_timeout = std::chrono::minutes(2)};
  ducat::Economy economy = ducat::Economy::open(options).value();
  const ducat::Player player = economy.player("ann").value();
  const std::vector<ducat::Line> cart{{economy.item("potion").value()}};

  options.cluster.realm = "bare";
  ducat::cluster::Streams::dial(options.cluster).value()->create(options.cluster.replicas).value();
  servers.leader("ducat_log_bare");
  const ducat::test::BareClient client(servers.urls());
  jsCtx* const bare = client.jetstream.get();
  const std::string payload =
      ducat::cluster::encode(ducat::cluster::Header{.lineage = ~0ULL, .mark = ~0ULL}) +
      ducat::cluster::encode(ducat::runtime::Request{
          {.type = ducat::model::EventType::buy, .player = "ann", .lines = {{"potion"}}}});
  const auto size = static_cast<int>(payload.size());

  const std::size_t many = setting.scaled(20'000);
  const std::size_t few = setting.scaled(300);
  const auto trade_rate = [&] {
    return pipelined(many, [&](const auto& done) {
      economy
          .buy_async(player, cart, {},
                     [&done](const auto& receipt) {
                       receipt.value();
                       done();
                     })
          .value();
    });
  };
  const auto publish_rate = [&] {
    return static_cast<double>(many) / seconds([&] {
             for (std::size_t index = 0; index < many; ++index)
               expect_nats(js_PublishAsync(bare, bare_subject, payload.data(), size, nullptr));
             expect_nats(js_PublishAsyncComplete(bare, nullptr));
           });
  };
  const auto trade = [&] { economy.buy(player, cart.front().item).value(); };
  const auto publish = [&] {
    expect_nats(js_Publish(nullptr, bare, bare_subject, payload.data(), size, nullptr, nullptr));
  };
  Figures figures = race(setting, {{"cluster_trades_per_s", trade_rate},
                                   {"bare_publishes_per_s", publish_rate},
                                   {"cluster_trade_us", [&] { return median_microseconds(few, trade); }},
                                   {"bare_publish_us", [&] { return median_microseconds(few, publish); }}});
  figures.push_back({"cluster_rate_vs_publish", figures[0].value / figures[1].value});
  figures.push_back({"cluster_latency_vs_publish", figures[2].value / figures[3].value});
  return figures;
}

}  // namespace bench

#endif
