// How an economy is opened.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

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
  clock_leap,      ///< the clock leapt past `max_leap` and is held back
  storage_failed,  ///< trades are refused as `unavailable`
  storage_recovered,
};

/// The kind as logs and JSON spell it, such as "payout_spike". The text is static.
DUCAT_API const char* to_string(AlertKind kind) noexcept;

struct Alert {
  AlertKind kind = AlertKind::price_at_bound;
  Instant at;
  std::string subject;  ///< the item or the currency, if it is about one
  std::string message;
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
  /// Read at open and at each tick. Empty: the system's clock.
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
};

}  // namespace ducat
