// Taking snapshots and trimming the log, which the longest-standing member does.
#include <algorithm>

#include "cluster/node.hpp"
#include "runtime/guarded.hpp"
#include "store/reader.hpp"
#include "system/files.hpp"

namespace ducat::cluster {
namespace {

constexpr Duration keeper_rest{50};
constexpr Duration snapshot_retry_interval{5000};

}  // namespace

void Node::keep() {
  if (!is_welcome_) return seek_welcome();
  std::this_thread::sleep_for(keeper_rest);
  if (Steady::now() < next_snapshot_ || !is_snapshot_due()) return;
  const Result<void> taken = runtime::guarded([this] { return take_snapshot(); });
  if (taken || stopping_) return;
  host_->reporter.post(LogLevel::warning, model::text("a snapshot is put off: ", taken.error().message()));
  next_snapshot_ = Steady::now() + snapshot_retry_interval;
}

bool Node::is_snapshot_due() const {
  const std::lock_guard lock(host_->lock);
  const Outbox::Standing standing = outbox_->standing();
  const Roster& roster = replica_->roster();
  const auto differs = [](const Member& member) { return member.differs; };
  return standing.problem.empty() && !roster.members.empty() &&
         roster.members.front().session == standing.session &&
         std::none_of(roster.members.begin(), roster.members.end(), differs) &&
         roster.bytes - snapshot_.log_bytes >= std::max(options_.snapshot_bytes, snapshot_.bytes);
}

Result<void> Node::take_snapshot() {
  const Result<Manifest> previous = latest_snapshot(*streams_);
  if (!previous) return previous.error();
  snapshot_ = *previous;
  if (!is_snapshot_due()) return {};

  if (Result<void> flushed = host_->recorder.durability().flush(); !flushed) return flushed;
  const ScratchDatabase copy(system::resolve_path(database_));
  Result<store::Reader> reader = store::Reader::open(database_);
  if (!reader) return reader.error();
  const auto stop_if_closing = [this](std::int64_t, std::int64_t) {
    if (stopping_) throw std::runtime_error("the economy is closing");
  };
  if (const auto copied = reader->backup(copy.path(), stop_if_closing); !copied) return copied.error();
  if (Result<void> uploaded =
          upload_snapshot(*streams_, copy.path(), *previous, [this] { return !stopping_; });
      !uploaded)
    return uploaded;

  // Up to the snapshot before, so that a node that is away for a short while needs neither.
  Position first_kept = previous->position;
  {
    const std::lock_guard lock(host_->lock);
    for (const Member& member : replica_->roster().members) first_kept = std::min(first_kept, member.applied);
  }
  return streams_->trim_log(first_kept);
}

}  // namespace ducat::cluster
