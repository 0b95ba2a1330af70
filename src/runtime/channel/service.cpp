#include "runtime/channel/service.hpp"

#include "format/event_json.hpp"
#include "runtime/channel/wire.hpp"
#include "runtime/core.hpp"

namespace ducat::runtime {
namespace {

using system::Caller;
using system::Right;

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

Result<OwnerReport> report_on(Core& core) {
  Result<Status> status = core.status();
  if (!status) return status.error();
  Result<std::string> metrics = core.metrics();
  if (!metrics) return metrics.error();
  return OwnerReport{true, true, std::move(*status), std::move(*metrics)};
}

Result<AdminReply> import_lines(Core& core, const Caller& caller, std::string_view lines) {
  std::vector<ImportedPlayer> players;
  Reason reason;
  for (std::string_view line; !(line = take_line(lines)).empty();) {
    Result<model::Command> command = format::parse_operator_event(line);
    if (!command)
      return model::failure(Code::bad_argument, "player ", players.size() + 1, ": ",
                            command.error().message());
    if (players.empty()) reason = {sign_as(caller.account(), command->reason.who), command->reason.why};
    ImportedPlayer& player = players.emplace_back(ImportedPlayer{std::move(command->player)});
    for (model::NamedStat& stat : command->stats) player.stats.emplace_back(std::move(stat.name), stat.value);
    if (command->last_seen) player.last_seen = model::to_instant(*command->last_seen);
  }
  return core.import_players(players, reason);
}

Result<AdminReply> make_change(Core& core, const Caller& caller, std::string_view asked,
                               std::string_view lines) {
  if (asked == verb::import) return import_lines(core, caller, lines);
  if (asked != verb::run && asked != verb::preview) {
    return model::refusal(Code::bad_argument, "the server runs ducat ", version(),
                          ", which does not know this request");
  }
  Result<model::Command> command = format::parse_operator_event(take_line(lines));
  if (!command)
    return Error(command.code() == Code::malformed ? Code::bad_argument : command.code(),
                 command.error().message());
  command->reason.who = sign_as(caller.account(), command->reason.who);
  return core.carry_out(std::move(*command), asked == verb::preview);
}

template <class Reply>
std::string write_result(const Result<Reply>& result) {
  return result ? write_reply(*result) : write_reply(result.error());
}

std::string answer_request(Core& core, const Caller& caller, std::string_view request) {
  const std::string_view asked = take_line(request);
  if (caller.right < (asked == verb::status ? Right::read : Right::write)) {
    return write_reply(model::failure(Code::permission_denied, caller.account(), " may not ",
                                      asked == verb::status ? "read" : "write", " the database"));
  }
  if (asked == verb::status) return write_result(report_on(core));
  Result<AdminReply> reply =
      guarded([&] { return core.once_durable(make_change(core, caller, asked, request)); });
  if (reply) reply->live = true;
  return write_result(reply);
}

}  // namespace

std::string sign_as(const std::string& account, const std::string& who) {
  return who.empty() ? account : model::text(account, " (", who, ')');
}

Result<std::unique_ptr<system::ChannelServer>> serve_channel(Core& core, const std::string& database) {
  return guarded([&]() -> Result<std::unique_ptr<system::ChannelServer>> {
    return std::make_unique<system::ChannelServer>(database,
                                                   [&core](const Caller& caller, std::string_view request) {
                                                     return answer_request(core, caller, request);
                                                   });
  });
}

}  // namespace ducat::runtime
