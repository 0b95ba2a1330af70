#include "runtime/admin.hpp"

#include "format/event_json.hpp"
#include "runtime/channel/service.hpp"
#include "runtime/channel/wire.hpp"
#include "runtime/core.hpp"
#include "store/reader.hpp"

namespace ducat::runtime {
namespace {

/// For an owner that is starting or stopping, or is another command.
constexpr std::chrono::seconds owner_patience{5};
constexpr std::chrono::seconds status_timeout{5};
constexpr std::chrono::minutes change_timeout{10};

Reason signed_by_this_user(const Reason& reason) {
  return {sign_as(system::own_account(), reason.who), reason.why};
}

template <class Change>
Result<AdminReply> change_stopped(const std::string& database, const Change& change) {
  Options options({}, database);
  options.ticking = Ticking::manual;
  options.log_level = LogLevel::off;
  options.admin_channel = false;
  const auto core = Core::open(std::move(options), Core::Role::caretaker);
  if (!core) return core.error();
  Result<AdminReply> reply = change(**core);
  if (const Result<void> closed = (*core)->close(); !closed) return closed.error();
  return reply;
}

/// Sends `request()` to a running owner, or else becomes the owner and calls `change(core)`.
template <class Request, class Change>
Result<AdminReply> reach_writer(const std::string& database, const Request& request, const Change& change) {
  return guarded([&]() -> Result<AdminReply> {
    for (const auto deadline = Steady::now() + owner_patience; Steady::now() < deadline;) {
      if (!store::has_owner(database)) {
        Result<AdminReply> reply = change_stopped(database, change);
        if (reply.code() != Code::database_in_use) return reply;
      } else {
        const auto line = system::call_owner(database, request(), change_timeout);
        if (!line) return line.error();
        if (*line) {
          Result<AdminReply> reply = parse_admin_reply(**line);
          if (reply.code() != Code::closed) return reply;
        }
      }
      std::this_thread::sleep_for(Duration(20));
    }
    return model::failure(Code::database_in_use, database,
                          ": another process has it open and takes no commands: it is still starting, its "
                          "admin_channel is off, or it is a replay");
  });
}

}  // namespace

Result<AdminReply> administer(const std::string& database, const model::Command& command, bool dry_run) {
  const auto request = [&] {
    return model::text(dry_run ? verb::preview : verb::run, '\n', format::write_event(command),
                       system::request_end);
  };
  return reach_writer(database, request, [&](Core& core) {
    model::Command own = command;
    own.reason = signed_by_this_user(command.reason);
    return core.carry_out(std::move(own), dry_run);
  });
}

Result<AdminReply> import_players(const std::string& database, const std::vector<ImportedPlayer>& players,
                                  const Reason& reason) {
  const auto request = [&] {
    std::string text(verb::import);
    for (const ImportedPlayer& player : players) {
      model::Command command = import_command(player);
      if (&player == players.data()) command.reason = reason;
      text += '\n' + format::write_event(command);
    }
    return text.append(system::request_end);
  };
  return reach_writer(database, request,
                      [&](Core& core) { return core.import_players(players, signed_by_this_user(reason)); });
}

OwnerReport ask_owner(const std::string& database) {
  if (!store::has_owner(database)) return {};
  Result<OwnerReport> report = guarded([&]() -> Result<OwnerReport> {
    const auto line =
        system::call_owner(database, model::text(verb::status, system::request_end), status_timeout);
    return line && *line ? parse_owner_report(**line)
                         : OwnerReport{.running = true, .hangs = line.code() == Code::timed_out};
  });
  return report ? std::move(*report) : OwnerReport{.running = true};
}

}  // namespace ducat::runtime
