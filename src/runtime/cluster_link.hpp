// What an economy asks of its cluster, and lends to it. src/cluster is the other side.
#pragma once

#include <functional>
#include <memory>

#include <ducat/ducat.hpp>

#include "runtime/leap_guard.hpp"
#include "runtime/recorder.hpp"

namespace ducat::runtime {

/// Something for every node to carry out, by names.
struct Request {
  enum class Kind : std::uint8_t {
    command,
    take,      ///< an order at `held` prices; without them, only the retry of one
    receipt,   ///< of the order with the command's id
    comeback,  ///< a login that gives way to one through another node
    part,      ///< of a request that is too large for one message. The last one carries it out.
  };

  model::Command command;
  Kind kind = Kind::command;
  std::vector<double> held;  ///< one for each line
  struct {
    std::string bytes;
    std::size_t index = 0;
    bool is_last = false;
  } part{};
};

/// Any thread may call anything.
class ClusterLink {
 public:
  struct Host {
    model::Engine& engine;
    WriterLock& lock;
    LeapGuard& leap;
    Recorder& recorder;
    Reporter& reporter;
    std::function<void(model::Time)> follow_clock;  ///< with the lock: moves `leap`, and alerts
    std::function<void()> on_joined;                ///< once, without the lock, when the node has caught up
  };

  /// Connects, and makes the database one that the stream continues: it founds the cluster or fetches a
  /// snapshot if it must. A database that already is a node's needs no server. `file` may be null.
  static Result<std::unique_ptr<ClusterLink>> prepare(const Options& options,
                                                      const std::shared_ptr<const model::Config>& file);
  virtual ~ClusterLink() = default;

  /// Returns when the host's engine, loaded with these rows, has caught up and may trade, or when it has
  /// waited long enough and will join later.
  virtual Result<void> join(Host host, const store::ClusterRows& rows) = 0;
  /// Settles every request, and touches the engine no more.
  virtual void leave() = 0;

  /// Waits for the outcome, or until the timeout.
  virtual Result<Receipt> run(const Request& request) = 0;
  /// `done` is called once and must not wait: at once for a refusal, or else on a thread of the cluster's.
  virtual void submit(const Request& request, OnReceipt done) = 0;

  // With the writer's lock.

  virtual void take_rows(store::ClusterRows& rows) = 0;
  virtual void describe(Status& status) const = 0;
};

}  // namespace ducat::runtime
