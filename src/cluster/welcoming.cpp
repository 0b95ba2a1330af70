// From a node's first message to its first trade, whether `open` still waits for that or not.
#include <algorithm>

#include "cluster/node.hpp"
#include "model/base/text.hpp"

namespace ducat::cluster {

Result<void> Node::await_welcome() {
  const Result<Streams::Extent> log = streams_->extent();
  Position reached = 0;
  Steady::time_point deadline = Steady::now() + options_.join_timeout;
  for (;; std::this_thread::sleep_for(poll_interval)) {
    if (Result<void> permitted = streams_->check_permissions(); !permitted) return permitted;
    const std::lock_guard lock(host_->lock);
    const bool is_halted = halted_;
    const Outbox::Standing standing = outbox_->standing();
    if (is_halted) return model::failure(Code::bad_database, database_, ": ", standing.problem);
    if (standing.problem.empty()) return {};
    const Steady::time_point now = Steady::now();
    if (now > deadline && !standing.is_fresh) return {};
    // Only catching up is progress: others' messages go on for ever.
    const Position position = replica_->roster().position;
    if (std::exchange(reached, position) != position && (!log || reached <= log->last))
      deadline = now + options_.join_timeout;
  }
}

void Node::seek_welcome() {
  if (!has_compared_hashes()) return std::this_thread::sleep_for(poll_interval);
  std::exchange(host_->on_joined, {})();
  outbox_->welcomed();
  is_welcome_ = true;
}

bool Node::has_compared_hashes() {
  const std::lock_guard lock(host_->lock);
  const Outbox::Standing standing = outbox_->standing();
  if (!standing.is_fresh) return false;
  const Steady::time_point now = Steady::now();
  if (!caught_up_at_) caught_up_at_ = now;
  const std::vector<Member>& members = replica_->roster().members;
  const auto agrees = [&](const Member& member) {
    return member.applied >= standing.session && !member.differs;
  };
  return std::all_of(members.begin(), members.end(), agrees) || now - *caught_up_at_ > courtesy;
}

}  // namespace ducat::cluster
