// How an economy is opened.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <ducat/source.hpp>
#include <ducat/types.hpp>

namespace ducat {

enum class LogLevel : std::uint8_t { debug, info, warning, error, off };

/// Who moves the economy's clock.
enum class Ticking : std::uint8_t {
  own_thread,  ///< an Asio loop on a thread of ducat's
  manual,      ///< the host, by Economy::tick or by <ducat/asio.hpp>
};

enum class AlertKind : std::uint8_t {
  price_at_bound,  ///< an item traded at its minimum or maximum price
  payout_spike,    ///< shops paid out far more than usual
  clock_leap,      ///< the clock leapt by itself, or past `max_leap`, and is held back
  storage_failed,  ///< trades are refused as `unavailable`
  storage_recovered,
  cluster_lost,  ///< this node is cut off: it quotes, and refuses trades as `unavailable`
  cluster_regained,
  cluster_halted,   ///< this node cannot follow the cluster, and trades no more until it is opened again
  clock_behind,     ///< the host's clock is behind the economy's, which runs on
  economy_changed,  ///< a new economy file sets state aside, or moves a base price tenfold
  player_outlier,   ///< a player or an account takes far more from shops than their peers
  source_jump,      ///< a source of money pays out far more than usual
  unexplained_gap,  ///< wallets gain far more than the known flows explain
  governor_at_bound,
  needs_sinks,  ///< a governor raises prices no further, since players only buy less
};

/// The kind as logs and JSON spell it, such as "payout_spike". The text is static.
DUCAT_API const char* to_string(AlertKind kind) noexcept;

struct Alert {
  AlertKind kind = AlertKind::price_at_bound;
  Instant at;
  std::string subject;  ///< the name of what it is about, if anything
  std::string message;
};

/// One economy across several processes, on NATS JetStream. Only `servers` must be set.
struct ClusterOptions {
  /// URLs between commas, such as "nats://a:4222,tls://user:password@b:4222".
  /// Empty: no cluster, and then naming a realm, a node or a file is an error.
  std::string servers;
  /// Which economy on those servers: up to 64 letters, digits, `-` and `_`.
  std::string realm = "main";
  /// This process's name, the same after a restart and no other's. Empty: the host's name and the database's.
  std::string node;
  /// How many servers keep the streams. Read only when they are created.
  int replicas = 3;

  std::string credentials_file;  ///< a NATS `.creds` file
  std::string ca_file;           ///< for TLS. Empty: the system's authorities.
  std::string certificate_file;  ///< with `key_file`, for servers that verify their clients
  std::string key_file;

  /// How long a call waits for the stream, and how stale this node may be before it refuses trades.
  Duration timeout{5000};
  /// How long `open` waits without progress. A node that has joined before then opens, and joins later.
  Duration join_timeout{30000};
  /// After this long a silence, the others log this node's players out.
  Duration node_timeout{30000};
  /// How often the whole state is hashed. The founding node's value holds for all.
  Duration hash_interval{600000};
  /// A snapshot is due when the stream has grown by this much, and by the size of the last snapshot.
  std::int64_t snapshot_bytes = std::int64_t{64} << 20;
};

/// Callbacks run on ducat's thread or inside `open`, `tick` and `close`, with no lock held, so two may run at
/// once. They should return quickly, and may call anything but `tick`, `close`, `flush` and `wait_durable`.
struct Options {
  Options() = default;
  Options(std::string economy, std::string database = {})
      : economy_file(std::move(economy)), database_file(std::move(database)) {}

  /// The TOML file. If it differs from the one that this database was last opened with, it is applied.
  /// Empty: use the database's own copy.
  std::string economy_file;
  /// The SQLite file, created if missing. Empty: nothing is stored.
  std::string database_file;

  Ticking ticking = Ticking::own_thread;
  Duration tick_interval{50};
  /// Read at open and at each tick. Empty: the system's clock, which is checked against a monotonic one.
  std::function<Instant()> clock;

  LogLevel log_level = LogLevel::warning;
  /// Empty: standard error.
  std::function<void(LogLevel, std::string_view)> on_log;
  std::function<void(const Alert&)> on_alert;
  /// Every event up to this number is now on disk.
  std::function<void(EventNumber)> on_durable;

  /// How many rows may wait for the disk. A caller that finds the queue full waits for room.
  std::size_t queue_limit = 16384;
  /// A disk that has not answered for this long is stalled, and trades are refused as `unavailable`.
  Duration stall_timeout{2000};
  /// Whether the `ducat` command may steer this economy while it runs.
  bool admin_channel = true;
  /// The name of a registered SQLite VFS. Empty: the default.
  std::string sqlite_vfs;

  /// Needs a build with DUCAT_CLUSTER, and a `database_file` of this node's own.
  ClusterOptions cluster;
  /// Text in place of `economy_file`, or rows beside it.
  EconomySource source;
};

}  // namespace ducat
