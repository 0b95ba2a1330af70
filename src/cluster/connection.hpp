// One connection to NATS, made so that libnats leaves the host's process as it was.
#pragma once

#include <nats/nats.h>

#include <memory>
#include <string>

#include <ducat/options.hpp>
#include <ducat/result.hpp>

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

/// Make, use and destroy it only on ducat's threads: libnats's own inherit their signal mask, and a write
/// with TLS can raise SIGPIPE.
struct Connection {
  static Result<std::shared_ptr<const Connection>> dial(const ClusterOptions& options);

  ~Connection() { close(); }

  /// Ends libnats's reading thread, which can crash on a message for a subscription that is being destroyed.
  void close() const { natsConnection_Close(nats.get()); }
  /// libnats reconnects by itself, but gives up for good after some errors, such as two refused passwords.
  bool is_closed() const { return natsConnection_IsClosed(nats.get()); }
  bool is_up() const { return natsConnection_Status(nats.get()) == NATS_CONN_STATUS_CONNECTED; }

  Owned<natsConnection, natsConnection_Destroy> nats;
  Owned<jsCtx, jsCtx_Destroy> jetstream;
  std::string inbox;
  Owned<natsSubscription, natsSubscription_Destroy> answers;  ///< what comes to the inbox
};

}  // namespace ducat::cluster
