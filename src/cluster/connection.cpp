#include "cluster/connection.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <random>
#include <vector>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>

#include "cluster/failures.hpp"
#include "model/base/text.hpp"

namespace ducat::cluster {
namespace {

constexpr std::int64_t request_wait_ms = 2000;

/// nats_Open ignores SIGPIPE, and seeds and draws from rand(), whose state is random()'s.
natsStatus start_libnats() {
  struct sigaction on_sigpipe {};
  sigaction(SIGPIPE, nullptr, &on_sigpipe);
  alignas(std::int32_t) std::array<char, 128> spare_state{};
  char* const host_state = initstate(1, spare_state.data(), spare_state.size());
  const natsStatus status = nats_Open(-1);
  setstate(host_state);
  sigaction(SIGPIPE, &on_sigpipe, nullptr);
  return status;
}

std::vector<std::string> shuffled_urls(const std::string& servers) {
  std::vector<std::string> urls;
  boost::split(urls, servers, boost::is_any_of(", "));
  std::erase(urls, "");
  for (std::string& url : urls) {
    // A password may hold the separators, and libnats 3.4 decodes no escapes.
    boost::ireplace_all(url, "%2C", ",");
    boost::replace_all(url, "%20", " ");
  }
  std::shuffle(urls.begin(), urls.end(), std::random_device());
  return urls;
}

Result<void> set_security(natsOptions* settings, const ClusterOptions& options) {
  const auto unreadable = [](const std::string& file) {
    return model::failure(Code::bad_argument, file, ": cannot load it for TLS");
  };
  if (options.servers.find("tls://") != std::string::npos || !options.ca_file.empty() ||
      !options.certificate_file.empty()) {
    if (const natsStatus status = natsOptions_SetSecure(settings, true))
      return nats_failure("use TLS", status);
  }
  if (!options.ca_file.empty() &&
      natsOptions_LoadCATrustedCertificates(settings, options.ca_file.c_str()) != NATS_OK)
    return unreadable(options.ca_file);
  if (!options.certificate_file.empty() &&
      natsOptions_LoadCertificatesChain(settings, options.certificate_file.c_str(),
                                        options.key_file.c_str()) != NATS_OK)
    return unreadable(options.certificate_file + " with " + options.key_file);
  if (options.credentials_file.empty()) return {};
  if (const natsStatus status =
          natsOptions_SetUserCredentialsFromFiles(settings, options.credentials_file.c_str(), nullptr))
    return nats_failure("use the credentials", status);
  return {};
}

Result<void> set_up(natsOptions* settings, const ClusterOptions& options) {
  const std::vector<std::string> urls = shuffled_urls(options.servers);
  // libnats would fall back on a server of its own choice.
  if (urls.empty()) return Error(Code::bad_argument, "cluster.servers names no server");
  std::vector<const char*> pointers;
  pointers.reserve(urls.size());
  for (const std::string& url : urls) pointers.push_back(url.c_str());
  const auto stay_quiet = [](natsConnection*, natsSubscription*, natsStatus, void*) {};
  for (const natsStatus status :
       {natsOptions_SetServers(settings, pointers.data(), static_cast<int>(pointers.size())),
        // Its shuffles and its jitter would use the host's rand().
        natsOptions_SetNoRandomize(settings, true), natsOptions_SetReconnectJitter(settings, 0, 0),
        natsOptions_SetName(settings, options.node.c_str()), natsOptions_SetSendAsap(settings, true),
        natsOptions_SetTimeout(settings, request_wait_ms),
        natsOptions_SetWriteDeadline(settings, request_wait_ms), natsOptions_SetMaxReconnect(settings, -1),
        natsOptions_SetReconnectWait(settings, 250),
        // A server that hangs keeps its socket open, and only pings show it.
        natsOptions_SetPingInterval(settings, 500), natsOptions_SetMaxPingsOut(settings, 4),
        natsOptions_SetErrorHandler(settings, stay_quiet, nullptr)}) {
    if (status != NATS_OK) return nats_failure("set up NATS", status);
  }
  return set_security(settings, options);
}

}  // namespace

Result<std::shared_ptr<const Connection>> Connection::dial(const ClusterOptions& options) {
  static const natsStatus started = start_libnats();
  if (started != NATS_OK) return nats_failure("start NATS", started);
  natsOptions* settings = nullptr;
  if (const natsStatus status = natsOptions_Create(&settings)) return nats_failure("start NATS", status);
  const Owned<natsOptions, natsOptions_Destroy> owned(settings);
  if (const Result<void> ready = set_up(settings, options); !ready) return ready.error();

  const auto connection = std::make_shared<Connection>();
  natsConnection* nats = nullptr;
  if (const natsStatus status = natsConnection_Connect(&nats, settings))
    return nats_failure("connect to NATS", status);
  connection->nats.reset(nats);
  jsOptions waits;
  jsOptions_Init(&waits);
  waits.Wait = request_wait_ms;
  jsCtx* jetstream = nullptr;
  if (const natsStatus status = natsConnection_JetStream(&jetstream, nats, &waits))
    return nats_failure("use JetStream", status);
  connection->jetstream.reset(jetstream);

  natsInbox* inbox = nullptr;
  if (const natsStatus status = natsInbox_Create(&inbox)) return nats_failure("name an inbox", status);
  connection->inbox = Owned<natsInbox, natsInbox_Destroy>(inbox).get();
  natsSubscription* answers = nullptr;
  if (const natsStatus status = natsConnection_SubscribeSync(&answers, nats, connection->inbox.c_str()))
    return nats_failure("listen to NATS", status);
  connection->answers.reset(answers);
  return std::shared_ptr<const Connection>(connection);
}

}  // namespace ducat::cluster
