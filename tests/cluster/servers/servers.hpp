// JetStream servers on loopback, and a bare client of them.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

#include "cluster/snapshots.hpp"

namespace ducat::test {

/// A process that is killed when this is destroyed, or when the thread that started it ends.
class Child {
 public:
  /// Its output is added to the file `log`.
  Child(std::vector<std::string> words, const std::string& log);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void signal(int number) const;
  /// Returns once all its threads have stopped.
  void pause() const;
  /// Whether it ends with 0.
  bool finish();

 private:
  pid_t id_ = 0;
};

class NatsServers {
 public:
  /// `settings` end each one's configuration, so they override it.
  NatsServers(std::string folder, std::size_t count, const std::string& settings = {});

  std::string urls(const std::string& before_port = "nats://127.0.0.1") const;
  void start(std::size_t index);
  /// Kills them all, and starts them with these settings in place of the last.
  void restart(const std::string& settings);
  /// The same without a restart, for settings that allow it.
  void reload(const std::string& settings) const;
  void kill(std::size_t index) { running_[index].reset(); }
  void signal(std::size_t index, int number) const { running_[index]->signal(number); }
  void pause(std::size_t index) const { running_[index]->pause(); }
  /// Waits until the stream has a leader and every replica has caught up.
  std::size_t leader(const std::string& stream) const;

 private:
  void configure(const std::string& settings) const;

  std::string folder_;
  std::vector<int> ports_;
  std::vector<std::unique_ptr<Child>> running_;
};

struct BareClient {
  /// Waits for the servers to start.
  explicit BareClient(const std::string& urls);

  cluster::Owned<natsConnection, natsConnection_Destroy> connection;
  cluster::Owned<jsCtx, jsCtx_Destroy> jetstream;
};

}  // namespace ducat::test
