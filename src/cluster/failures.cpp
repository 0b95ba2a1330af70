#include "cluster/failures.hpp"

#include "model/text.hpp"

namespace ducat::cluster {
namespace {

std::string tls_trouble() {
  // Only this message of libnats's is passed on: others may quote a URL.
  constexpr std::string_view lead = "SSL handshake error: ";
  const char* const last = nats_GetLastError(nullptr);
  const std::string_view detail = last != nullptr ? last : "";
  const std::size_t found = detail.find(lead);
  return model::text(
      "TLS failed",
      found == std::string_view::npos ? "" : model::text(" (", detail.substr(found + lead.size()), ')'),
      ". The server's certificate must come from ca_file or the system's authorities, and name "
      "the URL's host. The server may also want certificate_file.");
}

std::string trouble(natsStatus status, jsErrCode cause) {
  if (cause == JSStreamReplicasNotSupportedErr) return "a lone NATS server needs replicas = 1";
  if (cause == JSNotEnabledForAccountErr) return "JetStream is not enabled for this NATS account";
  if (cause == JSNotEnabledErr) return "JetStream is not enabled on the server, or has not started";
  if (cause == JSClusterNotAvailErr) return "JetStream is unavailable, as when it has no metadata leader";
  if (status == NATS_SSL_ERROR) return tls_trouble();
  if (status == NATS_TIMEOUT) return "NATS has not answered in time";
  return natsStatus_GetText(status);
}

}  // namespace

Error nats_failure(std::string_view action, natsStatus status, jsErrCode cause) {
  const bool is_denied = status == NATS_CONNECTION_AUTH_FAILED || status == NATS_NOT_PERMITTED ||
                         status == NATS_SSL_ERROR || status == NATS_SECURE_CONNECTION_WANTED ||
                         status == NATS_SECURE_CONNECTION_REQUIRED;
  const bool is_wrong = status == NATS_INVALID_ARG || cause == JSStreamReplicasNotSupportedErr;
  return model::failure(is_denied  ? Code::permission_denied
                        : is_wrong ? Code::bad_argument
                                   : Code::unavailable,
                        "cannot ", action, ": ", trouble(status, cause),
                        cause == 0 ? "" : model::text(" (JetStream error ", static_cast<int>(cause), ')'));
}

}  // namespace ducat::cluster
