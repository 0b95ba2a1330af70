#include "cluster/node.hpp"

#include <algorithm>
#include <future>

#include "runtime/guarded.hpp"

namespace ducat::cluster {

Node::Node(ClusterOptions options, const Options& host_options, std::unique_ptr<Streams> streams,
           std::string outage)
    : options_(std::move(options)),
      database_(host_options.database_file),
      queue_limit_(host_options.queue_limit),
      outage_(std::move(outage)),
      streams_(std::move(streams)),
      is_checked_(outage_.empty()) {}

Node::~Node() {
  leave();
  runtime::run_apart("ducat-leave", [this] { streams_.reset(); });
}

Result<void> Node::join(Host host, const store::ClusterRows& rows) {
  const Result<Roster> roster = read_roster(rows);
  if (!roster) return roster.error();
  {
    const std::lock_guard lock(host.lock);
    replica_.emplace(host_.emplace(std::move(host)), *roster, rows);
  }
  outbox_.emplace(Header{.kind = Header::Kind::join,
                         .lineage = roster->lineage,
                         .number = process_,
                         .node = options_.node,
                         .timeout = options_.node_timeout.count()},
                  Outbox::Limits{options_.timeout, queue_limit_, streams_->largest_message()},
                  [this](const std::string& id) {
                    const std::lock_guard lock(host_->lock);
                    return !stopping_ && host_->engine.knows_order(id);
                  });
  outbox_->advanced(roster->position, roster->mark);
  outbox_->note_reading(outage_);
  threads_.reserve(3);
  threads_.push_back(keep_doing("ducat-follow", &Node::follow));
  threads_.push_back(keep_doing("ducat-send", &Node::send));
  threads_.push_back(keep_doing("ducat-snapshot", &Node::keep));
  // After an outage, `open` has waited its time already.
  Result<void> waited =
      outage_.empty() ? runtime::run_apart("ducat-join", [this] { return await_welcome(); }) : Result<void>();
  is_open_ = bool(waited);
  return waited;
}

void Node::leave() {
  if (threads_.empty()) return;
  outbox_->drain();
  const bool is_in_touch = outbox_->standing().problem.empty();
  if (const std::string farewell = outbox_->close(runtime::closed_error()); !farewell.empty())
    runtime::run_apart("ducat-leave", [&] { streams_->append(farewell); });
  const Steady::time_point deadline = Steady::now() + courtesy;
  while (is_in_touch && outbox_->standing().session != 0 && Steady::now() < deadline)
    std::this_thread::sleep_for(poll_interval);
  stopping_ = true;
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

std::thread Node::keep_doing(const char* name, void (Node::*step)()) {
  return system::start_thread(name, [this, step] {
    const Result<void> ended = runtime::guarded([&]() -> Result<void> {
      while (!stopping_ && !halted_) (this->*step)();
      return {};
    });
    static_cast<void>(runtime::guarded([&]() -> Result<void> {
      if (!ended) halt(ended.error().message());
      return {};
    }));
  });
}

void Node::halt(const std::string& cause) {
  const Error reason(Code::unavailable, "this node has stopped trading: " + cause);
  const std::string farewell = outbox_->close(reason);
  if (!farewell.empty()) streams_->append(farewell);
  halted_ = true;
  host_->reporter.post(Alert{AlertKind::cluster_halted, now(), options_.node, reason.message()});
}

Instant Node::now() const {
  const std::lock_guard lock(host_->lock);
  return model::to_instant(host_->engine.now());
}

void Node::send() {
  outbox_->expire();
  const std::string message = outbox_->next_message();
  if (!message.empty() && is_checked_) streams_->append(message);
  if (const std::string refusal = streams_->refusal(); outbox_->note_refusal(refusal) && !refusal.empty())
    host_->reporter.post(LogLevel::warning, refusal + "; this node keeps trying");
  alert_of_touch();
}

void Node::alert_of_touch() {
  const bool is_open = is_open_;
  const Outbox::Standing standing = outbox_->standing();
  if (standing.is_closed) return std::this_thread::sleep_for(poll_interval);
  const bool is_in_touch = standing.problem.empty();
  if (!is_open || is_in_touch == std::exchange(was_in_touch_, is_in_touch)) return;
  if (is_in_touch) {
    host_->reporter.post(Alert{AlertKind::cluster_regained, now(), options_.node,
                               "this node has caught up, and trading goes on"});
  } else {
    host_->reporter.post(
        Alert{AlertKind::cluster_lost, now(), options_.node, "trades are refused: " + standing.problem});
  }
}

void Node::submit(const runtime::Request& request, OnReceipt done) {
  const std::string& id = request.command.id;
  if (!id.empty()) {
    std::unique_lock lock(host_->lock);
    // Once stopping, the engine may be gone; once halted, its answers may be wrong.
    auto answer = stopping_ || halted_ ? std::nullopt : replica_->answer_retry(request);
    lock.unlock();
    if (answer) return done(std::move(*answer));
  }
  const model::EventType type = request.command.type;
  const bool is_presence = type == model::EventType::login || type == model::EventType::logout;
  outbox_->add({.bytes = encode(request),
                .order_id = id,
                .is_order = model::is_trade(type),
                .presence_of = is_presence ? request.command.player : "",
                .done = std::move(done)});
}

Result<Receipt> Node::run(const runtime::Request& request) {
  if (request.command.type != model::EventType::config) return run_whole(request);
  const std::string bytes = encode(request);
  // Well under a message's limit, so that trades get through between the parts.
  const std::size_t size = std::min<std::size_t>(streams_->largest_message() / 2, 256 << 10);
  if (bytes.size() <= size) return run_whole(request);
  for (std::size_t index = 0;; ++index) {
    const bool is_last = (index + 1) * size >= bytes.size();
    Result<Receipt> outcome = run_whole(
        {.kind = runtime::Request::Kind::part, .part = {bytes.substr(index * size, size), index, is_last}});
    if (is_last) return outcome;
    if (outcome.code() == Code::timed_out)
      return Error(Code::unavailable, "the cluster stopped answering before it had the whole economy");
    if (!outcome) return outcome;
  }
}

Result<Receipt> Node::run_whole(const runtime::Request& request) {
  const auto promise = std::make_shared<std::promise<Result<Receipt>>>();
  std::future<Result<Receipt>> outcome = promise->get_future();
  submit(request, [promise](Result<Receipt> result) { promise->set_value(std::move(result)); });
  if (outcome.wait_for(options_.timeout) == std::future_status::ready) return outcome.get();
  outbox_->expire();
  if (outcome.wait_for(Duration(0)) == std::future_status::ready) return outcome.get();
  return model::failure(Code::timed_out,
                        "it was sent, and may still be carried out: the cluster has not answered in ",
                        options_.timeout.count(), " ms");
}

void Node::take_rows(store::ClusterRows& rows) {
  // A journal that is ahead of its place in the stream must never reach the disk.
  if (half_applied_) throw std::runtime_error("a message of the cluster's could not be applied");
  if (replica_) replica_->take_rows(rows);
}

void Node::describe(Status& status) const {
  const Outbox::Standing standing = outbox_->standing();
  const Roster& roster = replica_->roster();
  if (!standing.problem.empty() && status.available) {
    status.available = false;
    status.problem = standing.problem;
  }
  // Until it has joined, a node's prices are as old as the last message that it applied.
  const Instant applied_at =
      roster.stamp != 0 ? Instant(std::chrono::floor<Duration>(std::chrono::nanoseconds(roster.stamp)))
                        : model::to_instant(host_->engine.now());
  const Duration age = std::chrono::ceil<Duration>(Instant::clock::now()) - applied_at;
  const Duration staleness = standing.staleness.value_or(std::max(age, Duration(0)));
  std::array<char, 17> hash{};
  std::to_chars(hash.data(), &hash.back(), roster.hash, 16);
  status.cluster = {options_.realm, options_.node, static_cast<std::int64_t>(roster.position),
                    staleness,      hash.data(),   static_cast<std::int64_t>(roster.hash_position)};
  for (const Member& member : roster.members) {
    status.cluster.nodes.push_back(
        {member.name, member.lag, Duration(roster.uptime - member.heard), member.online, !member.differs});
  }
}

}  // namespace ducat::cluster
