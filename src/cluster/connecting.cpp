// From the host's options to a node that is ready to join.
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cluster/credentials.hpp"
#include "cluster/node.hpp"
#include "model/base/text.hpp"

namespace ducat::runtime {
namespace {

std::string default_node_name(const std::string& database) {
  std::array<char, 65> host{};
  gethostname(host.data(), host.size() - 1);
  return model::text(host.data(), ':', std::filesystem::absolute(database).lexically_normal().string());
}

Result<void> check_cluster(const ClusterOptions& options) {
  const auto refuse = [](const char* cause) { return model::failure(Code::bad_argument, "cluster.", cause); };
  const auto is_sane = [](Duration time) {
    return time.count() >= model::second && time.count() <= model::day;
  };
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  if (options.realm.empty() || options.realm.size() > 64 ||
      options.realm.find_first_not_of(letters) != std::string::npos)
    return refuse("realm must be 1 to 64 letters, digits, - and _");
  if (options.node.size() > model::limits::name_bytes || !model::is_text(options.node))
    return refuse("node must be UTF-8 of at most 255 bytes");
  if (options.replicas < 1 || options.replicas > 5) return refuse("replicas must be from 1 to 5");
  if (options.certificate_file.empty() != options.key_file.empty())
    return refuse("certificate_file and key_file go together");
  if (!is_sane(options.timeout)) return refuse("timeout must be from a second to a day");
  if (!is_sane(options.join_timeout)) return refuse("join_timeout must be from a second to a day");
  if (!is_sane(options.node_timeout / 2)) return refuse("node_timeout must be from two seconds to two days");
  if (!is_sane(options.hash_interval)) return refuse("hash_interval must be from a second to a day");
  if (options.snapshot_bytes < 1) return refuse("snapshot_bytes must be at least 1");
  if (!options.credentials_file.empty()) return cluster::check_credentials(options.credentials_file);
  return {};
}

Result<std::unique_ptr<ClusterLink>> connect_node(const ClusterOptions& own, const Options& options,
                                                  const std::shared_ptr<const model::Config>& file) {
  const std::uint64_t lineage = cluster::random_number();
  const Steady::time_point deadline = Steady::now() + own.join_timeout;
  for (;; std::this_thread::sleep_for(cluster::dial_interval)) {
    auto streams = std::make_unique<cluster::Streams>(own);
    const Result<void> connected = streams->connect();
    const Result<void> ready =
        connected ? cluster::prepare_database(*streams, options, file, lineage) : connected;
    if (!ready) {
      if (ready.code() != Code::unavailable) return ready.error();
      if (Steady::now() < deadline) continue;
      // Only a node's database goes on without NATS, and not one that NATS has found fault with.
      const auto roster = cluster::roster_of(options.database_file);
      if (!roster || !*roster || (connected && streams->extent())) return ready.error();
    }
    return std::unique_ptr<ClusterLink>(std::make_unique<cluster::Node>(
        own, options, std::move(streams), ready ? "" : ready.error().message()));
  }
}

}  // namespace

Result<std::unique_ptr<ClusterLink>> ClusterLink::prepare(const Options& options,
                                                          const std::shared_ptr<const model::Config>& file) {
  if (options.database_file.empty())
    return Error(Code::bad_argument, "a cluster's node needs a database_file");
  ClusterOptions own = options.cluster;
  if (own.node.empty()) own.node = default_node_name(options.database_file);
  if (const Result<void> checked = check_cluster(own); !checked) return checked.error();

  return run_apart("ducat-connect", [&] { return connect_node(own, options, file); });
}

}  // namespace ducat::runtime
