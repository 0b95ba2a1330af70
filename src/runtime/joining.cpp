// Opening an economy as a node of a cluster.
#include "runtime/core.hpp"

namespace ducat::runtime {

Result<void> Core::join_cluster(const std::shared_ptr<const model::Config>& file) {
  auto link = ClusterLink::prepare(options_, file);
  if (!link) return link.error();
  cluster_ = std::move(*link);
  if (Result<void> loaded = load(); !loaded) return loaded;
  const Result<store::ClusterRows> rows = recorder_->store().cluster_rows();
  if (!rows) return rows.error();
  if (Result<void> stored = recorder_->store_now(); !stored) return stored;
  recorder_->start();
  const auto follow = [this](model::Time stamp) {
    std::vector<Alert> alerts;
    follow_clock(stamp, alerts);
    for (Alert& alert : alerts) reporter_.post(std::move(alert));
  };
  // A node that restarts with an old file must not undo what the cluster has applied since.
  const auto compare_file = [this, file] {
    if (!file) return;
    const Result<AdminReply> compared = carry_out({.type = model::EventType::config, .config = file}, true);
    if (compared && compared->change.differences.empty()) return;
    reporter_.post(LogLevel::warning,
                   options_.economy_file +
                       " differs from the cluster's economy, which stays in force until `ducat apply`");
  };
  if (Result<void> joined =
          cluster_->join({engine_, lock_, leap_, *recorder_, reporter_, follow, compare_file}, *rows);
      !joined)
    return joined;
  start_threads();
  return {};
}

}  // namespace ducat::runtime
