#include "cluster/streams.hpp"

#include "cluster/failures.hpp"
#include "model/base/text.hpp"

namespace ducat::cluster {
namespace {

constexpr std::int64_t default_max_payload = 1 << 20;
/// For JetStream's headers and a message's own.
constexpr std::int64_t header_room = 1024;
/// Flow control needs one.
constexpr std::int64_t heartbeat_ns = 5'000'000'000;

std::string_view bytes_of(const natsMsg* message) {
  return {natsMsg_GetData(message), static_cast<std::size_t>(natsMsg_GetDataLength(message))};
}

}  // namespace

Streams::Streams(const ClusterOptions& options)
    : options_(options),
      log_("ducat_log_" + options.realm),
      log_subject_("ducat." + options.realm + ".log"),
      shelf_("ducat_snapshots_" + options.realm),
      shelf_prefix_("ducat." + options.realm + ".snapshots.") {}

Streams::~Streams() {
  if (connection_) connection_->close();
}

Result<std::unique_ptr<Streams>> Streams::dial(const ClusterOptions& options) {
  auto streams = std::make_unique<Streams>(options);
  if (const Result<void> connected = streams->connect(); !connected) return connected.error();
  return streams;
}

std::shared_ptr<const Connection> Streams::connection() const {
  const std::lock_guard lock(mutex_);
  return connection_;
}

Result<void> Streams::connect() {
  const std::shared_ptr<const Connection> old = connection();
  if (old && !old->is_closed()) return {};
  reader_.reset();
  Result<std::shared_ptr<const Connection>> dialled = Connection::dial(options_);
  if (!dialled) return dialled.error();
  const std::lock_guard lock(mutex_);
  connection_ = std::move(*dialled);
  return {};
}

std::size_t Streams::largest_message() const {
  const std::shared_ptr<const Connection> line = connection();
  const std::int64_t payload = line ? natsConnection_GetMaxPayload(line->nats.get()) : default_max_payload;
  return static_cast<std::size_t>(std::max(payload - header_room, header_room));
}

Result<void> Streams::check_permissions() const {
  const std::shared_ptr<const Connection> line = connection();
  const char* unread = nullptr;  // libnats may be writing to it
  if (!line || natsConnection_GetLastError(line->nats.get(), &unread) != NATS_NOT_PERMITTED) return {};
  return model::failure(Code::permission_denied,
                        "the NATS user lacks a permission: it must publish to ducat.", options_.realm,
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
  const natsStatus status =
      js_GetStreamInfo(&info, connection()->jetstream.get(), stream.c_str(), nullptr, &cause);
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
  if (const natsStatus status =
          js_AddStream(nullptr, connection()->jetstream.get(), &config, nullptr, &cause))
    return request_failure("create the JetStream stream " + stream, status, cause);
  return {};
}

void Streams::append(std::string_view bytes) {
  const std::shared_ptr<const Connection> line = connection();
  // libnats would pile up copies until it has reconnected.
  if (!line->is_up()) return;
  ++unanswered_;
  natsConnection_PublishRequest(line->nats.get(), log_subject_.c_str(), line->inbox.c_str(), bytes.data(),
                                static_cast<int>(bytes.size()));
}

std::string Streams::refusal() {
  const std::shared_ptr<const Connection> line = connection();
  while (line) {
    natsMsg* answer = nullptr;
    const natsStatus status = natsSubscription_NextMsg(&answer, line->answers.get(), 0);
    const Owned<natsMsg, natsMsg_Destroy> owned(answer);
    if (status == NATS_OK) {
      refusal_ = refusal_in(bytes_of(answer));
    } else if (status != NATS_NO_RESPONDERS) {
      break;
    } else if (refusal_.empty()) {
      // A full leader gives its reason once and steps down, and no full server stands for election.
      refusal_ =
          "the stream has no leader, as in an election, or when most servers are down or at max_file_store";
    }
    unanswered_ = 0;
  }
  // The server does not answer a message that it forbids.
  if (const Result<void> permitted = unanswered_ > 1 ? check_permissions() : Result<void>(); !permitted)
    return permitted.error().message();
  return refusal_.empty() ? "" : "cannot write to the stream: " + refusal_;
}

Result<Streams::Extent> Streams::extent() {
  jsErrCode cause{};
  jsStreamInfo* info = nullptr;
  if (const natsStatus status =
          js_GetStreamInfo(&info, connection()->jetstream.get(), log_.c_str(), nullptr, &cause))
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
  if (const natsStatus status =
          js_PurgeStream(connection()->jetstream.get(), stream.c_str(), &options, &cause))
    return request_failure("trim " + stream, status, cause);
  return {};
}

Result<void> Streams::read_from(Position position) {
  reader_.reset();
  jsSubOptions options;
  jsSubOptions_Init(&options);
  options.Stream = log_.c_str();
  // Not `Ordered`: libnats can crash as it renews such a consumer, and the node checks positions itself.
  options.Config.AckPolicy = js_AckNone;
  options.Config.MaxDeliver = 1;
  options.Config.FlowControl = true;
  options.Config.Heartbeat = heartbeat_ns;
  options.Config.Replicas = 1;
  options.Config.MemoryStorage = true;
  options.Config.DeliverPolicy = js_DeliverByStartSequence;
  options.Config.OptStartSeq = position;
  natsSubscription* reader = nullptr;
  jsErrCode cause{};
  if (const natsStatus status = js_SubscribeSync(&reader, connection()->jetstream.get(), log_subject_.c_str(),
                                                 nullptr, &options, &cause))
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
  if (const natsStatus status = js_Publish(&ack, connection()->jetstream.get(), (shelf_prefix_ + key).c_str(),
                                           bytes.data(), static_cast<int>(bytes.size()), &options, &cause))
    return request_failure("store a snapshot", status, cause);
  return Owned<jsPubAck, jsPubAck_Destroy>(ack)->Sequence;
}

Result<Streams::Shelved> Streams::fetch(const std::string& key) {
  natsMsg* message = nullptr;
  jsErrCode cause{};
  const natsStatus status = js_GetLastMsg(&message, connection()->jetstream.get(), shelf_.c_str(),
                                          (shelf_prefix_ + key).c_str(), nullptr, &cause);
  const Owned<natsMsg, natsMsg_Destroy> owned(message);
  if (status == NATS_NOT_FOUND) return Shelved{};
  if (status != NATS_OK) return request_failure("fetch a snapshot", status, cause);
  return Shelved{natsMsg_GetSequence(message), std::string(bytes_of(message))};
}

}  // namespace ducat::cluster
