// What every node derives from the stream besides the economy. It is stored with the journal's rows.
#pragma once

#include "cluster/wire.hpp"

namespace ducat::cluster {

struct Member {
  std::string name;
  std::uint64_t process = 0;  ///< its join's number
  Position session = 0;
  std::uint64_t number = 0;  ///< of its latest message
  model::Span timeout = 0;
  model::Span heard = 0;  ///< the roster's uptime at that message
  Position applied = 0;
  std::int64_t lag = 0;

  // Not stored.
  std::int64_t online = 0;
  bool differs = false;  ///< from this node
};

struct Roster {
  std::uint64_t lineage = 0;
  model::Span hash_interval = 0;
  Position position = 0;
  std::int64_t stamp = 0;  ///< JetStream's for that message, in nanoseconds; 0 before the first
  std::int64_t bytes = 0;  ///< of all messages so far
  /// Time in which the stream was carrying messages, so that its own outage times no node out.
  model::Span uptime = 0;
  runtime::LeapGuard::State clock;
  std::uint64_t mark = 0;  ///< a hash of every outcome and every state hash so far
  std::uint64_t hash = 0;
  Position hash_position = 0;
  model::Span hashed = 0;         ///< the uptime then
  std::size_t hashed_slices = 0;  ///< of the next hash; 0 unless one is under way
  std::uint64_t partial_hash = 0;
  std::vector<Member> members;  ///< in the order of joining

  /// Null if that session has ended.
  Member* find(Position session);
};

void write_roster(const Roster& roster, store::ClusterRows& rows);
Result<Roster> read_roster(const store::ClusterRows& rows);

}  // namespace ducat::cluster
