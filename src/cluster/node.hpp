// One process's part in a cluster. It has three threads: one sends, one reads and applies, one waits for
// the welcome and then takes snapshots.
#pragma once

#include <atomic>
#include <thread>

#include "cluster/outbox.hpp"
#include "cluster/snapshots.hpp"

namespace ducat::cluster {

constexpr Duration dial_interval{250};
constexpr Duration poll_interval{5};
/// How long a newcomer waits to compare hashes with every member, and a leaver to see itself go.
constexpr Duration courtesy{1000};

class Node final : public runtime::ClusterLink {
 public:
  /// `outage` is why the database could not be checked against the realm, or empty if it has been.
  Node(ClusterOptions options, const Options& host_options, std::unique_ptr<Streams> streams,
       std::string outage);
  ~Node() override;

  Result<void> join(Host host, const store::ClusterRows& rows) override;
  void leave() override;
  Result<Receipt> run(const runtime::Request& request) override;
  void submit(const runtime::Request& request, OnReceipt done) override;
  void take_rows(store::ClusterRows& rows) override;
  void describe(Status& status) const override;

 private:
  Result<Receipt> run_whole(const runtime::Request& request);
  void send();
  void alert_of_touch();
  Instant now() const;
  /// Repeats a step until the node stops. A failure halts it.
  std::thread keep_doing(const char* name, void (Node::*step)());
  void halt(const std::string& cause);

  // welcoming.cpp
  Result<void> await_welcome();
  void seek_welcome();
  bool has_compared_hashes();

  // following.cpp
  void follow();
  Result<void> subscribe();
  bool is_next(const Entry& entry);
  void apply(const Entry& entry);
  void settle(const Entry& entry, Replica::Effects effects);

  // keeping.cpp
  void keep();
  bool is_snapshot_due() const;
  Result<void> take_snapshot();

  const ClusterOptions options_;
  const std::string database_;
  const std::size_t queue_limit_;
  const std::uint64_t process_ = random_number();
  const std::string outage_;
  std::unique_ptr<Streams> streams_;
  std::optional<Host> host_;
  std::optional<Replica> replica_;  ///< under the writer's lock, though the reader may look without it
  std::optional<Outbox> outbox_;
  std::atomic<bool> is_checked_;      ///< against the realm: nothing is sent or applied before
  std::atomic<bool> is_open_{false};  ///< `join` has returned
  std::atomic<bool> stopping_{false};
  std::atomic<bool> halted_{false};
  bool half_applied_ = false;  ///< under the writer's lock

  bool was_in_touch_ = true;  ///< the sender's
  Position session_ = 0;      ///< the reader's, as is the next
  Steady::time_point last_read_;
  Manifest snapshot_;  ///< the keeper's, as are the next three
  bool is_welcome_ = false;
  std::optional<Steady::time_point> caught_up_at_;
  Steady::time_point next_snapshot_;
  std::vector<std::thread> threads_;
};

}  // namespace ducat::cluster
