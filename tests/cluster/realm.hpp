// Servers, an economy file, and nodes in this process.
#pragma once

#include <doctest/doctest.h>

#include <mutex>
#include <set>

#include "cli/process/process.hpp"
#include "cluster/servers/servers.hpp"

namespace ducat {

inline doctest::String toString(Code code) { return to_string(code); }

}  // namespace ducat

namespace ducat::test {

using namespace std::chrono_literals;

/// A potion at 100 that rises by 1% a buy up to 400; ore at 5, with 1,000 in stock; a pelt that sells at 10.
constexpr const char* realm_file = R"(
[items.potion]
price = 100
[items.ore]
price = 5
[items.pelt]
sell_price = 10
[rules.demand]
type = "demand"
items = ["potion"]
per_buy = 1.01
max = 4
[rules.pile]
type = "stock"
items = ["ore"]
target = 1000
)";

/// Waits for a condition, for longer than a loaded machine needs.
inline bool comes_true(const std::function<bool()>& condition) {
  for (const auto deadline = std::chrono::steady_clock::now() + 90s; !condition();
       std::this_thread::sleep_for(5ms)) {
    if (std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

inline Result<Receipt> buy(Economy& node, const char* item, std::int64_t quantity = 1,
                           std::string_view id = {}) {
  return node.buy(*node.player("ann"), *node.item(item), quantity, Terms{}.with_id(id));
}

inline Money potion_price(const Economy& node) {
  return node.quote(Side::buy, {}, *node.item("potion"))->total;
}

/// Waits until both have hashed their state at one place, after all that either has done.
inline bool hashes_agree(const Economy& one, const Economy& other) {
  const std::int64_t since = std::max(one.status()->cluster.position, other.status()->cluster.position);
  ClusterStatus first, second;
  return comes_true([&] {
           first = one.status()->cluster;
           second = other.status()->cluster;
           return first.hash_position >= since && first.hash_position == second.hash_position;
         }) &&
         first.hash == second.hash;
}

/// Waits until the node's status gives this as a reason for refusing trades.
inline bool comes_to_say(const Economy& node, const std::string& reason) {
  return comes_true([&] { return contains(node.status()->problem, reason); });
}

inline bool comes_to_trade(Economy& node) {
  return comes_true([&] { return bool(buy(node, "ore")); });
}

/// A certificate for localhost that is its own authority.
struct Certificate {
  Certificate() {
    REQUIRE(Child({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                   "-nodes", "-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-keyout",
                   key, "-out", file},
                  folder.path("log"))
                .finish());
  }
  /// For a server that lets in `zone` with this password and certificate.
  std::string settings(const std::string& password) const {
    return "authorization { user: zone, password: " + password +
           " }\ntls { verify: true, timeout: 30, key_file: \"" + key + "\", cert_file: \"" + file +
           "\", ca_file: \"" + file + "\" }";
  }

  Scratch folder;
  std::string key = folder.path("key.pem");
  std::string file = folder.path("certificate.pem");
};

class Realm {
 public:
  explicit Realm(std::size_t count = 1, const std::string& settings = {})
      : servers(scratch.folder(), count, settings) {
    cluster = {.servers = servers.urls(),
               .replicas = static_cast<int>(count),
               .timeout = 60s,
               .join_timeout = 90s,
               .hash_interval = 1s};
  }

  Options options(const std::string& name) {
    Options made(file, scratch.path(name + ".db"));
    made.cluster = cluster;
    made.cluster.node = name;
    made.stall_timeout = 60s;
    made.log_level = LogLevel::debug;
    made.on_log = [this](LogLevel, std::string_view line) {
      const std::lock_guard lock(mutex_);
      log_.append(line) += '\n';
    };
    made.on_alert = [this](const Alert& alert) {
      const std::lock_guard lock(mutex_);
      alerts_.insert(alert.kind);
    };
    return made;
  }
  Economy open(const std::string& name) {
    const Result<Economy> node = Economy::open(options(name));
    if (!node) FAIL(std::string(node.error().message()));
    return *node;
  }
  std::string refusal(const std::string& name) {
    const Result<Economy> node = Economy::open(options(name));
    return node ? "" : std::string(to_string(node.code())) + ": " + node.error().message();
  }
  bool has_logged(const std::string& text) {
    const std::lock_guard lock(mutex_);
    return contains(log_, text);
  }
  bool has_alerted(AlertKind kind) {
    const std::lock_guard lock(mutex_);
    return alerts_.contains(kind);
  }
  std::unique_ptr<cluster::Streams> streams() const {
    auto dialled = cluster::Streams::dial(cluster).value();
    dialled->create(cluster.replicas).value();
    return dialled;
  }

  Scratch scratch;
  std::string file = scratch.write("economy.toml", realm_file);
  NatsServers servers;
  ClusterOptions cluster;

 private:
  std::mutex mutex_;
  std::string log_;
  std::set<AlertKind> alerts_;
};

}  // namespace ducat::test
