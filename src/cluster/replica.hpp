// Carries out the stream's messages, in the same way on every node. It reads no clock and does no I/O.
#pragma once

#include <deque>
#include <map>

#include "cluster/roster.hpp"

namespace ducat::cluster {

/// A message as the stream has it.
struct Entry {
  Position position = 0;
  std::int64_t stamp = 0;
  std::size_t bytes = 0;
  std::optional<Message> message;
};

/// Everything here needs the writer's lock.
class Replica {
 public:
  struct Departure {
    Position session = 0;
    bool replaced = false;             ///< by another process of the same name
    std::vector<std::string> players;  ///< who were logged out
  };
  struct Effects {
    bool accepted = false;  ///< not a repeat, nor from a session that has ended
    std::vector<Result<Receipt>> outcomes;
    std::vector<Departure> departures;
  };

  Replica(runtime::ClusterLink::Host& host, Roster roster, const store::ClusterRows& rows);

  /// The entry must be the next.
  Effects apply(const Entry& entry);
  /// The answer to the retry of an order that has been accepted, which changes nothing.
  std::optional<Result<Receipt>> answer_retry(const runtime::Request& request);
  void take_rows(store::ClusterRows& rows);

  const Roster& roster() const { return roster_; }
  /// Whether most nodes differ from this one, or half do and the longest-standing is among them.
  bool is_outvoted(Position own_session) const;

 private:
  void hash_some();
  void pass_time(std::int64_t stamp);
  void admit(const Header& header, Effects& effects);
  void hear(Member& member, const Header& header);
  void dismiss(Position session, bool replaced, Effects& effects);
  Result<Receipt> carry_out(const runtime::Request& request, Position session);
  Result<Receipt> change_presence(const runtime::Request& request, Position session);
  Result<Receipt> confirm_leap(model::Command command);
  Result<Receipt> take(const runtime::Request& request);
  /// Session 0: nowhere.
  Result<Receipt> rename(const model::Command& command);
  Result<Receipt> add_part(const runtime::Request& request, Position session);
  /// Drops those that the session has sent, and returns them end to end.
  std::string take_parts(Position session);
  void seat(const std::string& player, Position session);

  runtime::ClusterLink::Host& host_;
  model::Engine& engine_;
  Roster roster_;
  std::map<std::string, Position> seats_;  ///< each online player's session
  store::ClusterRows parts_;               ///< stored too, since a node may restart between two
  store::ClusterRows changed_rows_;
  Position taken_position_;
  std::deque<std::uint64_t> marks_;  ///< of the latest positions
};

}  // namespace ducat::cluster
