// Opening, closing, time and durability.
#include "c_api/callbacks.hpp"
#include "c_api/values.hpp"

using namespace ducat;
using namespace ducat::c_api;

namespace {

void set_callbacks(Options& options, const ducat_options& host) {
  if (host.clock != nullptr) {
    options.clock = [host] { return Instant(Duration(call_host(host.clock, host.user))); };
  }
  if (host.on_log != nullptr) {
    options.on_log = [host](LogLevel level, std::string_view line) {
      call_host(host.on_log, host.user, static_cast<int>(level) + DUCAT_LOG_DEBUG, std::string(line).c_str());
    };
  }
  if (host.on_alert != nullptr) {
    options.on_alert = [host](const Alert& alert) {
      const ducat_alert flat{sizeof flat, to_string(alert.kind), to_ms(alert.at), alert.subject.c_str(),
                             alert.message.c_str()};
      call_host(host.on_alert, host.user, &flat);
    };
  }
  if (host.on_durable != nullptr) {
    options.on_durable = [host](EventNumber event) { call_host(host.on_durable, host.user, event); };
  }
}

ClusterOptions to_cluster(const ducat_cluster_options& host) {
  ClusterOptions cluster;
  cluster.servers = text_or_empty(host.servers);
  // To C++, no servers means no cluster, and the host would run an economy of its own unawares.
  if (cluster.servers.empty()) wrong_argument("cluster.servers names no server");
  if (host.realm != nullptr) cluster.realm = host.realm;
  cluster.node = text_or_empty(host.node);
  cluster.credentials_file = text_or_empty(host.credentials_file);
  cluster.ca_file = text_or_empty(host.ca_file);
  cluster.certificate_file = text_or_empty(host.certificate_file);
  cluster.key_file = text_or_empty(host.key_file);
  if (host.replicas != 0)
    cluster.replicas = static_cast<int>(std::clamp<int64_t>(host.replicas, -1, INT32_MAX));
  if (host.timeout_ms != 0) cluster.timeout = Duration(host.timeout_ms);
  if (host.join_timeout_ms != 0) cluster.join_timeout = Duration(host.join_timeout_ms);
  if (host.node_timeout_ms != 0) cluster.node_timeout = Duration(host.node_timeout_ms);
  if (host.hash_interval_ms != 0) cluster.hash_interval = Duration(host.hash_interval_ms);
  if (host.snapshot_bytes != 0) cluster.snapshot_bytes = host.snapshot_bytes;
  return cluster;
}

Options to_options(const ducat_options& host) {
  if (host.flags > (DUCAT_MANUAL_TICKS | DUCAT_NO_ADMIN_CHANNEL))
    wrong_argument("options has an unknown flag");
  if (host.log_level < 0 || host.log_level > DUCAT_LOG_OFF)
    wrong_argument("no log_level is ", host.log_level);
  if (std::min({host.tick_interval_ms, host.stall_timeout_ms, host.queue_limit}) < 0) {
    wrong_argument("the tick interval, the stall timeout and the queue limit cannot be negative");
  }
  Options options;
  options.economy_file = optional_text(host.economy_file, "economy_file");
  options.database_file = optional_text(host.database_file, "database_file");
  options.sqlite_vfs = text_or_empty(host.sqlite_vfs);
  if ((host.flags & DUCAT_MANUAL_TICKS) != 0) options.ticking = Ticking::manual;
  options.admin_channel = (host.flags & DUCAT_NO_ADMIN_CHANNEL) == 0;
  if (host.log_level != 0) options.log_level = static_cast<LogLevel>(host.log_level - DUCAT_LOG_DEBUG);
  if (host.tick_interval_ms != 0) options.tick_interval = Duration(host.tick_interval_ms);
  if (host.stall_timeout_ms != 0) options.stall_timeout = Duration(host.stall_timeout_ms);
  if (host.queue_limit != 0) options.queue_limit = static_cast<std::size_t>(host.queue_limit);
  if (host.cluster != nullptr) options.cluster = to_cluster(Structs(host.cluster, "cluster").read());
  if (host.source != nullptr) options.source = to_source(host.source);
  set_callbacks(options, host);
  return options;
}

}  // namespace

ducat_code ducat_open(const ducat_options* options, ducat_economy* economy) {
  return guarded([&] {
    required(economy, "economy")->bits = 0;
    return report(open_economy(to_options(Structs(options, "options").read())),
                  [&](std::uint64_t handle) { economy->bits = handle; });
  });
}

ducat_code ducat_close(ducat_economy economy) {
  return guarded([&] {
    if (callback_depth > 0) wrong_argument("ducat_close cannot be called from one of ducat's callbacks");
    return report(close_economy(economy.bits));
  });
}

ducat_code ducat_tick(ducat_economy economy) {
  return with_economy(economy, [](Economy& open) { return report(open.tick()); });
}

ducat_code ducat_tick_to(ducat_economy economy, int64_t now_ms) {
  return with_economy(economy, [&](Economy& open) { return report(open.tick(Instant(Duration(now_ms)))); });
}

ducat_code ducat_now(ducat_economy economy, int64_t* now_ms) {
  return with_economy(economy, [&](Economy& open) -> ducat_code {
    *required(now_ms, "now_ms") = to_ms(open.now());
    return DUCAT_OK;
  });
}

ducat_code ducat_flush(ducat_economy economy) {
  return with_economy(economy, [](Economy& open) { return report(open.flush()); });
}

ducat_code ducat_wait_durable(ducat_economy economy, int64_t event, int64_t timeout_ms) {
  return with_economy(economy,
                      [&](Economy& open) { return report(open.wait_durable(event, Duration(timeout_ms))); });
}

ducat_code ducat_durable_event(ducat_economy economy, int64_t* event) {
  return with_economy(economy, [&](Economy& open) -> ducat_code {
    *required(event, "event") = open.durable_event();
    return DUCAT_OK;
  });
}
