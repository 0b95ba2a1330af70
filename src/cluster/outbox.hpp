// A node's requests, from their callers to their outcomes.
#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>

#include "cluster/wire.hpp"

namespace ducat::cluster {

using runtime::Steady;

/// One message is under way at a time, and is sent again until it is read back. Its number makes the copies
/// harmless, and requests that come meanwhile share the next. Any thread may call anything, but only the
/// calls that tell nobody an outcome, `standing` and `advanced`, with the writer's lock.
class Outbox {
 public:
  struct Pending {
    std::string bytes;
    std::string order_id;
    bool is_order = false;
    /// The player of a login or logout. These wait out any outage, since no host would repeat them.
    std::string presence_of;
    OnReceipt done = [](const Result<Receipt>&) {};
    Steady::time_point deadline = Steady::time_point::max();  ///< for being sent
  };
  struct Standing {
    Position session = 0;
    std::optional<Duration> staleness;  ///< none until a message has come back
    std::string problem;                ///< empty: requests are taken
    bool is_closed = false;
    bool is_fresh = false;  ///< in touch, or would be if it were welcome
  };
  struct Limits {
    Duration timeout;
    std::size_t requests = 0;
    std::size_t message_bytes = 0;
  };

  /// Whether the order with this id has been accepted. It is called where outcomes are told.
  using HasTraded = std::function<bool(const std::string&)>;

  Outbox(Header join, Limits limits, HasTraded has_traded)
      : join_(std::move(join)), has_traded_(std::move(has_traded)), limits_(limits) {}

  void add(Pending pending);
  /// Refuses what has waited too long to be sent.
  void expire();
  /// Waits a short while for something to send. Empty if there is nothing.
  std::string next_message();
  /// Why the server refuses such messages, or empty. Returns whether that is news.
  bool note_refusal(const std::string& reason);
  Standing standing() const;
  /// No request is taken before this.
  void welcomed();

  // From the reader.
  /// Why it cannot read the stream, or empty. Returns whether that is news.
  bool note_reading(const std::string& trouble);
  void limit_messages(std::size_t bytes);
  void advanced(Position position, std::uint64_t mark);
  void joined(Position session);
  void came_back(std::vector<Result<Receipt>> outcomes);
  /// The session has ended, so what was under way never happened. These go first in the next.
  void dismissed(std::vector<Pending> first);

  /// Waits for the outcomes of all requests, unless the node is cut off.
  void drain();
  /// Settles everything and takes no more. Returns the message that ends the session, if there is one.
  std::string close(const Error& reason);

 private:
  using Lock = std::unique_lock<std::mutex>;

  bool is_fresh(Steady::time_point now) const;
  bool is_in_touch(Steady::time_point now) const { return is_welcome_ && is_fresh(now); }
  Error obstacle(Steady::time_point now) const;
  bool is_sent(const std::string& order_id) const;
  /// Without the lock.
  void refuse(const Pending& pending, const Error& reason, bool is_open) const;
  void queue_presences();
  Header header(Header::Kind kind) const;

  const Header join_;
  const HasTraded has_traded_;
  mutable std::mutex mutex_;
  Limits limits_;
  std::condition_variable work_;
  std::condition_variable settled_;
  std::deque<Pending> queued_;
  std::vector<Pending> sent_;
  /// Each player's latest login or logout that could not be queued. All are later than what is queued.
  std::map<std::string, std::string> presences_;
  std::vector<std::string> abandoned_;  ///< the order ids that were under way at the close
  std::string reading_trouble_;
  std::string refusal_;
  bool is_welcome_ = false;
  bool under_way_ = false;
  Position session_ = 0;
  std::uint64_t number_ = 0;
  Position applied_ = 0;
  std::uint64_t mark_ = 0;
  Steady::time_point first_sent_;
  Steady::time_point last_sent_;
  /// When the latest message that came back was sent: all that was in the stream by then has been applied.
  std::optional<Steady::time_point> fresh_at_;
  std::optional<Error> closed_;
};

}  // namespace ducat::cluster
