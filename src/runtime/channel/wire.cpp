#include "runtime/channel/wire.hpp"

#include <nlohmann/json.hpp>

template <>
struct nlohmann::adl_serializer<ducat::Duration> {
  static void to_json(json& out, ducat::Duration time) { out = time.count(); }
  static void from_json(const json& in, ducat::Duration& time) {
    time = ducat::Duration(in.get<std::int64_t>());
  }
};

template <>
struct nlohmann::adl_serializer<ducat::Instant> {
  static void to_json(json& out, ducat::Instant time) { out = time.time_since_epoch(); }
  static void from_json(const json& in, ducat::Instant& time) {
    time = ducat::Instant(in.get<ducat::Duration>());
  }
};

namespace ducat {

template <class T>
void to_json(nlohmann::json& out, const List<T>& list) {
  out = std::vector<T>(list.begin(), list.end());
}
template <class T>
void from_json(const nlohmann::json& in, List<T>& list) {
  for (const nlohmann::json& each : in) list.push_back(each.get<T>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Amount, name, amount)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bill, lines, totals, costs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Receipt, total, event, duplicate, bill)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Price, code, total)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PriceChange, item, market, side, before, after, vendor, listing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ConfigChange, differences, prices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NodeStatus, name, lag, silence, online, agrees)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClusterStatus, realm, node, position, staleness, hash, hash_position,
                                   nodes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status, now, last_event, durable_event, players, online, player_counters,
                                   checkpoints, queue_depth, commit_lag, available, problem, held_leap,
                                   cluster, clock_behind)

namespace runtime {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AdminReply, receipt, change, live)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OwnerReport, running, answered, status, metrics)

namespace {

std::string as_line(const nlohmann::json& reply) {
  return reply.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Reply>
Result<Reply> parse_reply(std::string_view line) {
  const nlohmann::json reply = nlohmann::json::parse(line);
  if (reply.contains("error"))
    return Error(reply.at("error").get<Code>(), reply.at("message").get<std::string>());
  return reply.get<Reply>();
}

}  // namespace

std::string write_reply(const Error& error) {
  return as_line({{"error", error.code()}, {"message", error.message()}});
}
std::string write_reply(const AdminReply& reply) { return as_line(reply); }
std::string write_reply(const OwnerReport& report) { return as_line(report); }

Result<AdminReply> parse_admin_reply(std::string_view line) { return parse_reply<AdminReply>(line); }
Result<OwnerReport> parse_owner_report(std::string_view line) { return parse_reply<OwnerReport>(line); }

}  // namespace runtime
}  // namespace ducat
