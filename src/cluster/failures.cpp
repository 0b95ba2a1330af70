#include "cluster/failures.hpp"

#include <nlohmann/json.hpp>

#include "model/base/text.hpp"

namespace ducat::cluster {
namespace {

/// What follows `lead` in libnats's last message. Pass on only those that cannot quote a URL.
std::string last_error_after(std::string_view lead) {
  const char* const last = nats_GetLastError(nullptr);
  const std::string_view detail = last != nullptr ? last : "";
  const std::size_t found = detail.find(lead);
  return std::string(found == std::string_view::npos ? "" : detail.substr(found + lead.size()));
}

std::string server_trouble(int cause, std::string_view words) {
  const bool is_full = cause == JSInsufficientResourcesErr || cause == JSStorageResourcesExceededErr ||
                       cause == JSAccountResourcesExceededErr;
  return model::text("NATS says \"", words, '"',
                     is_full ? ", as when max_file_store or the account's limit is reached" : "");
}

std::string tls_trouble() {
  const std::string detail = last_error_after("SSL handshake error: ");
  return model::text(
      "TLS failed", detail.empty() ? "" : model::text(" (", detail, ')'),
      ". The server's certificate must come from ca_file or the system's authorities, and name "
      "the URL's host. The server may also want certificate_file.");
}

std::string trouble(natsStatus status, jsErrCode cause) {
  if (cause == JSStreamReplicasNotSupportedErr) return "a lone NATS server needs replicas = 1";
  if (cause == JSNotEnabledForAccountErr) return "JetStream is not enabled for this NATS account";
  if (cause == JSNotEnabledErr) return "JetStream is not enabled on the server, or has not started";
  if (cause == JSClusterNotAvailErr) return "JetStream is unavailable, as when it has no metadata leader";
  // libnats puts its own file and line before the server's words.
  if (cause != 0 && status == NATS_ERR) return server_trouble(cause, last_error_after("): "));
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

std::string refusal_in(std::string_view answer) {
  if (answer.find("\"error\"") == std::string_view::npos) return {};
  const nlohmann::json parsed = nlohmann::json::parse(answer, nullptr, false);
  const auto error = parsed.find("error");
  if (error == parsed.end() || !error->is_object()) return {};
  return server_trouble(error->value("err_code", 0), error->value("description", ""));
}

}  // namespace ducat::cluster
