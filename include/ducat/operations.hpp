// What operators see of an economy and do to it.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <ducat/types.hpp>

namespace ducat {

/// Journaled with a change.
struct Reason {
  std::string who;
  std::string why;
};

/// An item, a family or, with neither, everything; in one market or, without one, in all.
struct Target {
  std::string item;
  std::string family;
  std::string market;
};

/// Exact unit prices. With neither, both sides are held where they are now.
struct Pin {
  std::optional<double> buy;
  std::optional<double> sell;
};

/// A member of a cluster, by its latest message.
struct NodeStatus {
  std::string name;
  std::int64_t lag = 0;     ///< messages that it had yet to apply
  Duration silence{0};      ///< since that message, by the stream's clock
  std::int64_t online = 0;  ///< players who logged in through it
  bool agrees = true;       ///< its hash is this node's
};

struct ClusterStatus {
  std::string realm;  ///< empty: the economy is in no cluster
  std::string node;
  std::int64_t position = 0;  ///< the latest message applied
  Duration staleness{0};      ///< quotes reflect all that happened anywhere up to this long ago
  std::string hash;           ///< of the whole state, as it was at `hash_position`
  std::int64_t hash_position = 0;
  std::vector<NodeStatus> nodes;  ///< the longest-standing first
};

enum class GovernorState : std::uint8_t {
  no_data,  ///< too few players or trades in the latest period, so it holds still
  steering,
  at_bound,     ///< it would go past its `min` or `max`
  needs_sinks,  ///< players buy less as prices rise, so it raises them no further
};

/// As of the end of its latest period.
struct GovernorStatus {
  std::string rule;
  GovernorState state = GovernorState::no_data;
  bool watching = false;  ///< then the next two are what it would have done
  double multiplier = 1;
  double step = 0;  ///< 0.05 is up by 5%
  std::optional<double> measure;
  std::optional<double> target;
  std::string reason;  ///< in plain English
};

/// The state as JSON spells it, such as "needs_sinks". The text is static.
DUCAT_API const char* to_string(GovernorState state) noexcept;

struct Status {
  Instant now;                    ///< the economy's clock
  EventNumber last_event = 0;     ///< the latest accepted
  EventNumber durable_event = 0;  ///< the latest on disk
  std::int64_t players = 0;       ///< known
  std::int64_t online = 0;
  std::int64_t player_counters = 0;  ///< per-player counters in memory
  std::int64_t checkpoints = 0;      ///< finished since open
  std::int64_t queue_depth = 0;      ///< rows that wait for the disk
  Duration commit_lag{0};            ///< how long the oldest of them has waited
  bool available = true;             ///< false: trades are refused as `unavailable`
  std::string problem;               ///< why, in that case
  Duration held_leap{0};             ///< how far the clock is held back until Economy::confirm_leap
  ClusterStatus cluster;
  Duration clock_behind{0};  ///< how far the host's clock is behind the economy's
};

/// A player from before ducat, for Economy::import_players.
struct ImportedPlayer {
  std::string name;
  std::vector<std::pair<std::string, double>> stats;           ///< may include "hours_played"
  std::vector<std::pair<std::string, std::int64_t>> missions;  ///< completions of each
  std::optional<Instant> last_seen;
};

struct PriceChange {
  std::string item;
  std::string market;
  Side side = Side::buy;
  Price before;
  Price after;
  std::string vendor{};  ///< empty: the market itself
  std::string listing{};
};

/// What a changed economy file does.
struct ConfigChange {
  std::vector<std::string> differences;  ///< one line each, for people
  std::vector<PriceChange> prices;       ///< a stranger's unit prices that move
};

}  // namespace ducat
