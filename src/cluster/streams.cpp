#include "cluster/streams.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>

#include "cluster/failures.hpp"
#include "model/text.hpp"

namespace ducat::cluster {
namespace {

constexpr std::int64_t request_wait_ms = 2000;
/// For JetStream's headers and a message's own.
constexpr std::int64_t header_room = 1024;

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

std::string_view bytes_of(const natsMsg* message) {
  return {natsMsg_GetData(message), static_cast<std::size_t>(natsMsg_GetDataLength(message))};
}

}  // namespace

Streams::Streams(const std::string& realm)
    : realm_(realm),
      log_("ducat_log_" + realm),
      log_subject_("ducat." + realm + ".log"),
      shelf_("ducat_snapshots_" + realm),
      shelf_prefix_("ducat." + realm + ".snapshots.") {}

Result<std::unique_ptr<Streams>> Streams::dial(const ClusterOptions& options) {
  std::unique_ptr<Streams> streams(new Streams(options.realm));
  if (const Result<void> opened = streams->open_connection(options); !opened) return opened.error();
  return streams;
}

Result<void> Streams::open_connection(const ClusterOptions& options) {
  natsOptions* settings = nullptr;
  if (const natsStatus status = natsOptions_Create(&settings)) return nats_failure("start NATS", status);
  const Owned<natsOptions, natsOptions_Destroy> owned(settings);
  std::vector<std::string> urls;
  boost::split(urls, options.servers, boost::is_any_of(", "));
  std::vector<const char*> pointers;
  for (std::string& url : urls) {
    // A password may hold the separators, and libnats 3.4 decodes no escapes.
    boost::ireplace_all(url, "%2C", ",");
    boost::replace_all(url, "%20", " ");
    if (!url.empty()) pointers.push_back(url.c_str());
  }
  // libnats would fall back on a server of its own choice.
  if (pointers.empty()) return Error(Code::bad_argument, "cluster.servers names no server");
  const auto stay_quiet = [](natsConnection*, natsSubscription*, natsStatus, void*) {};
  for (const natsStatus status :
       {natsOptions_SetServers(settings, pointers.data(), static_cast<int>(pointers.size())),
        natsOptions_SetName(settings, options.node.c_str()), natsOptions_SetSendAsap(settings, true),
        natsOptions_SetTimeout(settings, request_wait_ms),
        natsOptions_SetWriteDeadline(settings, request_wait_ms), natsOptions_SetMaxReconnect(settings, -1),
        natsOptions_SetReconnectWait(settings, 250),
        // A server that hangs keeps its socket open, and only pings show it.
        natsOptions_SetPingInterval(settings, 500), natsOptions_SetMaxPingsOut(settings, 4),
        natsOptions_SetErrorHandler(settings, stay_quiet, nullptr)}) {
    if (status != NATS_OK) return nats_failure("set up NATS", status);
  }
  if (Result<void> secured = set_security(settings, options); !secured) return secured;

  natsConnection* connection = nullptr;
  if (const natsStatus status = natsConnection_Connect(&connection, settings))
    return nats_failure("connect to NATS", status);
  connection_.reset(connection);
  largest_message_ =
      static_cast<std::size_t>(std::max(natsConnection_GetMaxPayload(connection) - header_room, header_room));
  jsOptions waits;
  jsOptions_Init(&waits);
  waits.Wait = request_wait_ms;
  jsCtx* jetstream = nullptr;
  if (const natsStatus status = natsConnection_JetStream(&jetstream, connection, &waits))
    return nats_failure("use JetStream", status);
  jetstream_.reset(jetstream);
  return {};
}

Result<void> Streams::check_permissions() const {
  const char* unread = nullptr;  // libnats may be writing to it
  if (natsConnection_GetLastError(connection_.get(), &unread) != NATS_NOT_PERMITTED) return {};
  return model::failure(Code::permission_denied,
                        "the NATS user lacks a permission: it must publish to ducat.", realm_,
                        ".>, $JS.API.> and $JS.FC.>, and subscribe to _INBOX.>");
}

Error Streams::request_failure(std::string_view action, natsStatus status, jsErrCode cause) const {
  // The server does not answer a request that it forbids.
  const Result<void> permitted = status == NATS_TIMEOUT ? check_permissions() : Result<void>();
  if (permitted) return nats_failure(action, status, cause);
  return model::failure(permitted.code(), "cannot ", action, ": ", permitted.error().message());
}

Result<bool> Streams::has(const std::string& stream) {
  jsErrCode cause{};
  jsStreamInfo* info = nullptr;
  const natsStatus status = js_GetStreamInfo(&info, jetstream_.get(), stream.c_str(), nullptr, &cause);
  jsStreamInfo_Destroy(info);
  if (status == NATS_OK || status == NATS_NOT_FOUND) return status == NATS_OK;
  if (status == NATS_NO_RESPONDERS) cause = JSNotEnabledErr;
  return request_failure("open the JetStream stream " + stream, status, cause);
}

Result<void> Streams::create(int replicas) {
  const Result<void> made = ensure(log_, log_subject_, replicas);
  return made ? ensure(shelf_, shelf_prefix_ + '>', replicas) : made;
}

Result<void> Streams::ensure(const std::string& stream, const std::string& subject, int replicas) {
  const Result<bool> found = has(stream);
  if (!found) return found.error();
  if (*found) return {};
  const char* subjects = subject.c_str();
  jsStreamConfig config;
  jsStreamConfig_Init(&config);
  config.Name = stream.c_str();
  config.Subjects = &subjects;
  config.SubjectsLen = 1;
  config.Storage = js_FileStorage;
  config.Discard = js_DiscardNew;
  config.Replicas = replicas;
  jsErrCode cause{};
  if (const natsStatus status = js_AddStream(nullptr, jetstream_.get(), &config, nullptr, &cause))
    return request_failure("create the JetStream stream " + stream, status, cause);
  return {};
}

void Streams::append(std::string_view bytes) {
  // libnats would pile up copies until it has reconnected.
  if (natsConnection_Status(connection_.get()) != NATS_CONN_STATUS_CONNECTED) return;
  natsConnection_Publish(connection_.get(), log_subject_.c_str(), bytes.data(),
                         static_cast<int>(bytes.size()));
}

Result<Streams::Extent> Streams::extent() {
  jsErrCode cause{};
  jsStreamInfo* info = nullptr;
  if (const natsStatus status = js_GetStreamInfo(&info, jetstream_.get(), log_.c_str(), nullptr, &cause))
    return request_failure("look at the stream", status, cause);
  const Owned<jsStreamInfo, jsStreamInfo_Destroy> owned(info);
  return Extent{info->State.FirstSeq, info->State.LastSeq, info->Created / 1'000'000};
}

Result<void> Streams::trim_log(Position first_kept) { return trim(log_, first_kept); }
Result<void> Streams::trim_shelf(Position first_kept) { return trim(shelf_, first_kept); }

Result<void> Streams::trim(const std::string& stream, Position first_kept) {
  if (first_kept <= 1) return {};  // to JetStream, these mean everything
  jsOptions options;
  jsOptions_Init(&options);
  options.Stream.Purge.Sequence = first_kept;
  jsErrCode cause{};
  if (const natsStatus status = js_PurgeStream(jetstream_.get(), stream.c_str(), &options, &cause))
    return request_failure("trim " + stream, status, cause);
  return {};
}

Result<void> Streams::read_from(Position position) {
  reader_.reset();
  jsSubOptions options;
  jsSubOptions_Init(&options);
  options.Stream = log_.c_str();
  options.Ordered = true;
  options.Config.DeliverPolicy = js_DeliverByStartSequence;
  options.Config.OptStartSeq = position;
  natsSubscription* reader = nullptr;
  jsErrCode cause{};
  if (const natsStatus status =
          js_SubscribeSync(&reader, jetstream_.get(), log_subject_.c_str(), nullptr, &options, &cause))
    return request_failure("read the stream", status, cause);
  reader_.reset(reader);
  return {};
}

std::optional<Entry> Streams::next(Duration patience) {
  natsMsg* message = nullptr;
  const natsStatus status = natsSubscription_NextMsg(&message, reader_.get(), patience.count());
  const Owned<natsMsg, natsMsg_Destroy> owned(message);
  jsMsgMetaData* facts = nullptr;
  if (status != NATS_OK || natsMsg_GetMetaData(&facts, message) != NATS_OK) {
    if (status != NATS_TIMEOUT) std::this_thread::sleep_for(patience);
    return std::nullopt;
  }
  const Owned<jsMsgMetaData, jsMsgMetaData_Destroy> owned_facts(facts);
  const std::string_view bytes = bytes_of(message);
  return Entry{facts->Sequence.Stream, facts->Timestamp, bytes.size(), decode_message(bytes)};
}

Result<Position> Streams::shelve(const std::string& key, std::string_view bytes,
                                 std::optional<Position> replaced) {
  jsPubOptions options;
  jsPubOptions_Init(&options);
  options.ExpectLastSubjectSeq = replaced.value_or(0);
  options.ExpectNoMessage = replaced == Position{0};
  jsPubAck* ack = nullptr;
  jsErrCode cause{};
  if (const natsStatus status = js_Publish(&ack, jetstream_.get(), (shelf_prefix_ + key).c_str(),
                                           bytes.data(), static_cast<int>(bytes.size()), &options, &cause))
    return request_failure("store a snapshot", status, cause);
  return Owned<jsPubAck, jsPubAck_Destroy>(ack)->Sequence;
}

Result<Streams::Shelved> Streams::fetch(const std::string& key) {
  natsMsg* message = nullptr;
  jsErrCode cause{};
  const natsStatus status = js_GetLastMsg(&message, jetstream_.get(), shelf_.c_str(),
                                          (shelf_prefix_ + key).c_str(), nullptr, &cause);
  const Owned<natsMsg, natsMsg_Destroy> owned(message);
  if (status == NATS_NOT_FOUND) return Shelved{};
  if (status != NATS_OK) return request_failure("fetch a snapshot", status, cause);
  return Shelved{natsMsg_GetSequence(message), std::string(bytes_of(message))};
}

}  // namespace ducat::cluster
