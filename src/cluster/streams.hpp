// A realm's two JetStream streams: the log, and the shelf that holds snapshots.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "cluster/connection.hpp"
#include "cluster/replica.hpp"

namespace ducat::cluster {

/// Any of ducat's threads may call anything but `connect` and the reading calls, which belong to one. A
/// failure that may pass is `unavailable`. No error quotes a URL, since it may hold a password.
class Streams {
 public:
  struct Extent {
    Position first = 0;
    Position last = 0;
    model::Time created = 0;
  };
  struct Shelved {
    Position position = 0;  ///< 0: there is none
    std::string bytes;
  };

  explicit Streams(const ClusterOptions& options);
  ~Streams();
  /// Already connected.
  static Result<std::unique_ptr<Streams>> dial(const ClusterOptions& options);

  /// Dials, unless there is a connection that libnats keeps up. Until it has succeeded once, only
  /// `check_permissions`, `largest_message` and `refusal` may be called.
  Result<void> connect();

  Result<bool> exist() { return has(shelf_); }
  /// Those that are missing.
  Result<void> create(int replicas);
  /// Fails once the server has forbidden this connection a subject.
  Result<void> check_permissions() const;

  std::size_t largest_message() const;
  /// Waits for no acknowledgement: a message has arrived when it is read back.
  void append(std::string_view bytes);
  /// Why the log takes no messages, by the answers that have come so far, or empty. One thread calls it.
  std::string refusal();
  Result<Extent> extent();
  Result<void> trim_log(Position first_kept);

  // Reading.
  Result<void> read_from(Position position);
  /// None if nothing came in that time.
  std::optional<Entry> next(Duration patience);

  /// With `replaced`, only if that is still the latest of this key.
  Result<Position> shelve(const std::string& key, std::string_view bytes,
                          std::optional<Position> replaced = {});
  Result<Shelved> fetch(const std::string& key);
  Result<void> trim_shelf(Position first_kept);

 private:
  /// A caller's copy outlives a new dial.
  std::shared_ptr<const Connection> connection() const;
  Error request_failure(std::string_view action, natsStatus status, jsErrCode cause) const;
  Result<bool> has(const std::string& stream);
  Result<void> ensure(const std::string& stream, const std::string& subject, int replicas);
  Result<void> trim(const std::string& stream, Position first_kept);

  ClusterOptions options_;
  std::string log_;
  std::string log_subject_;
  std::string shelf_;
  std::string shelf_prefix_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Connection> connection_;  ///< under that mutex
  std::atomic<std::int64_t> unanswered_{0};       ///< messages appended since the last answer
  std::string refusal_;
  Owned<natsSubscription, natsSubscription_Destroy> reader_;
};

}  // namespace ducat::cluster
