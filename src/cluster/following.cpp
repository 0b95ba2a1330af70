// Reading the log and applying it.
#include "cluster/node.hpp"
#include "model/base/text.hpp"

namespace ducat::cluster {
namespace {

constexpr Duration read_patience{50};
/// This node's own heartbeats come more often. A consumer lives on one server and dies with it.
constexpr Duration longest_silence{1500};

}  // namespace

void Node::follow() {
  if (Steady::now() - last_read_ > longest_silence) {
    const Result<void> reading = subscribe();
    const std::string trouble = reading ? "" : reading.error().message();
    if (outbox_->note_reading(trouble) && !reading)
      host_->reporter.post(LogLevel::warning, trouble + "; this node keeps trying");
    if (!reading) return std::this_thread::sleep_for(dial_interval);
    last_read_ = Steady::now();
  }
  const std::optional<Entry> entry = streams_->next(read_patience);
  if (!entry) return;
  last_read_ = Steady::now();
  if (is_next(*entry)) apply(*entry);
}

Result<void> Node::subscribe() {
  if (Result<void> connected = streams_->connect(); !connected) return connected;
  if (!is_checked_) {
    // A fault does not halt the node: servers that are starting may not have found their streams yet.
    Result<void> checked = check_realm(*streams_, options_.realm, database_, replica_->roster());
    if (!checked) return checked;
    outbox_->limit_messages(streams_->largest_message());
    is_checked_ = true;
  }
  // From the last message applied, to see that the stream still has the same history.
  return streams_->read_from(std::max<Position>(1, replica_->roster().position));
}

bool Node::is_next(const Entry& entry) {
  const Roster& roster = replica_->roster();
  if (entry.position == roster.position && roster.stamp != 0 && entry.stamp != roster.stamp) {
    halt(model::text("message ", entry.position,
                     " is no longer the one that it applied, so NATS has lost messages"));
  } else if (entry.position > roster.position + 1) {
    const Result<Streams::Extent> log = streams_->extent();
    if (log && log->first > roster.position + 1) {
      halt(model::text("the stream has been trimmed past its place, message ", roster.position,
                       ". Open it again to fetch a snapshot."));
    }
    std::this_thread::sleep_for(read_patience);
    last_read_ = {};
  }
  return entry.position == roster.position + 1;
}

void Node::apply(const Entry& entry) {
  std::unique_lock lock(host_->lock);
  while (!host_->recorder.has_room()) {
    if (stopping_) return;
    if (host_->recorder.seek_room(lock)) continue;
    lock.unlock();
    std::this_thread::sleep_for(read_patience);
    lock.lock();
  }
  half_applied_ = true;
  Replica::Effects effects = replica_->apply(entry);
  half_applied_ = false;
  lock.unlock();
  settle(entry, std::move(effects));
}

void Node::settle(const Entry& entry, Replica::Effects effects) {
  outbox_->advanced(entry.position, replica_->roster().mark);
  for (const Replica::Departure& departure : effects.departures) {
    if (departure.session != session_) continue;
    session_ = 0;
    if (departure.replaced) return halt("another process has joined as " + options_.node);
    // The others took this node for dead, but its players are still here.
    std::vector<Outbox::Pending> logins;
    for (const std::string& player : departure.players) {
      const runtime::Request login{{.type = model::EventType::login, .player = player},
                                   runtime::Request::Kind::comeback};
      logins.push_back({encode(login)});
    }
    outbox_->dismissed(std::move(logins));
  }
  if (effects.accepted) {
    const Header& header = entry.message->header;
    if (header.kind == Header::Kind::join && header.number == process_)
      outbox_->joined(session_ = entry.position);
    if (header.kind == Header::Kind::requests && header.session == session_)
      outbox_->came_back(std::move(effects.outcomes));
  }
  if (replica_->is_outvoted(session_)) {
    halt(model::text("its state hash differs from the cluster's by message ", entry.position,
                     ". Move its database aside, and open it again to fetch a snapshot."));
  }
}

}  // namespace ducat::cluster
