// A realm's two JetStream streams: the log, and the shelf that holds snapshots.
#pragma once

#include <nats/nats.h>

#include <memory>
#include <optional>
#include <string>

#include "cluster/replica.hpp"

namespace ducat::cluster {

template <auto destroy>
struct Destroy {
  template <class Object>
  void operator()(Object* object) const {
    destroy(object);
  }
};
template <class Object, auto destroy>
using Owned = std::unique_ptr<Object, Destroy<destroy>>;

/// Any thread may call anything but the reading calls, which belong to one. A failure that may pass is
/// `unavailable`. No error quotes a URL, since it may hold a password.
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

  static Result<std::unique_ptr<Streams>> dial(const ClusterOptions& options);

  Result<bool> exist() { return has(shelf_); }
  /// Those that are missing.
  Result<void> create(int replicas);
  /// Fails once the server has forbidden this connection a subject.
  Result<void> check_permissions() const;

  std::size_t largest_message() const { return largest_message_; }
  /// Asks for no acknowledgement: a message has arrived when it is read back.
  void append(std::string_view bytes);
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
  explicit Streams(const std::string& realm);
  Result<void> open_connection(const ClusterOptions& options);
  Error request_failure(std::string_view action, natsStatus status, jsErrCode cause) const;
  Result<bool> has(const std::string& stream);
  Result<void> ensure(const std::string& stream, const std::string& subject, int replicas);
  Result<void> trim(const std::string& stream, Position first_kept);

  std::string realm_;
  std::string log_;
  std::string log_subject_;
  std::string shelf_;
  std::string shelf_prefix_;
  std::size_t largest_message_ = 0;
  Owned<natsConnection, natsConnection_Destroy> connection_;
  Owned<jsCtx, jsCtx_Destroy> jetstream_;
  Owned<natsSubscription, natsSubscription_Destroy> reader_;
};

}  // namespace ducat::cluster
