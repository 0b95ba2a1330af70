// What operators do, whether they call the library or come through the admin channel.
#include <unordered_set>

#include "format/economy_file.hpp"
#include "runtime/core.hpp"
#include "runtime/own_file.hpp"

namespace ducat::runtime {
namespace {

constexpr std::size_t imports_at_once = 512;

Result<AdminReply> reply_with(const Result<Receipt>& receipt) {
  if (!receipt) return receipt.error();
  return AdminReply{.receipt = *receipt};
}

}  // namespace

model::Command import_command(const ImportedPlayer& player) {
  model::Command command{.type = model::EventType::import, .player = player.name};
  for (const auto& [name, value] : player.stats) command.stats.push_back({name, value});
  for (const auto& [name, count] : player.missions) {
    command.stats.push_back({"missions." + name, static_cast<double>(count)});
  }
  if (player.last_seen) command.last_seen = model::to_time(*player.last_seen);
  return command;
}

Result<AdminReply> Core::carry_out(model::Command command, bool dry_run) noexcept {
  return guarded([&]() -> Result<AdminReply> {
    command.at.reset();
    const bool is_config = command.type == model::EventType::config;
    if (dry_run && !is_config) return Error(Code::bad_argument, "only a config has a dry run");
    Result<AdminReply> reply = is_config ? apply(command, dry_run)
                               : command.type == model::EventType::confirm_leap && !cluster_
                                   ? reply_with(confirm_leap(command))
                                   : reply_with(run(command));
    if (reply && reply->receipt.event != 0 && !reply->receipt.duplicate &&
        model::is_for_operators(command.type)) {
      const Reason& reason = command.reason;
      reporter_.post(LogLevel::info,
                     model::text("event ", reply->receipt.event, ": ", model::name_of(command.type),
                                 reason.who.empty() ? "" : " by ", reason.who, reason.why.empty() ? "" : ": ",
                                 reason.why));
    }
    return reply;
  });
}

Result<AdminReply> Core::apply(const model::Command& command, bool dry_run) {
  if (!command.config) return Error(Code::bad_argument, "the command has no economy file");
  // Files are compared without the writer's lock, so no other may be applied meanwhile.
  const std::lock_guard one_at_a_time(applying_);
  const auto before =
      inspect([](const model::Engine& engine) -> Result<std::shared_ptr<const model::Config>> {
        return engine.config();
      });
  if (!before) return before.error();
  AdminReply reply;
  reply.change.differences = format::describe_differences(**before, *command.config);
  if (reply.change.differences.empty()) return reply;
  if (const model::ConfigSource& source = command.config->source; !source.path.empty()) {
    if (const Result<void> whole = format::check_not_cut_off((*before)->source, source); !whole)
      return whole.error();
  }

  // The engine starts again whenever the clock moves. A cluster's stream moves it, but applies in one turn.
  const auto hold_clock = [this](bool held) {
    const std::lock_guard lock(lock_);
    clock_is_held_ = held;
  };
  hold_clock(true);
  Result<AdminReply> applied = guarded([&] { return apply_in_turns(command, dry_run); });
  hold_clock(false);
  if (!cluster_ && role_ == Role::server) static_cast<void>(catch_up());
  if (!applied) return applied;
  applied->change.differences = std::move(reply.change.differences);
  if (!dry_run) alert_of_change(**before, *command.config, model::to_time(now()), reporter_);
  return applied;
}

Result<AdminReply> Core::apply_in_turns(const model::Command& command, bool dry_run) {
  const auto look = [this](const auto& step) { return inspect([&](model::Engine&) { return step(); }); };
  const auto change = [this](const auto& step) { return record([&](model::Engine&) { return step(); }); };
  auto prices = cluster_ ? inspect([&](model::Engine& engine) { return engine.preview(command.config); })
                         : engine_.preview(command.config, look);
  if (!prices) return prices.error();
  const Result<Receipt> applied = dry_run ? Receipt{}
                                  : cluster_
                                      ? run(command)
                                      : engine_.configure_in_turns(command.config, command.reason, change);
  if (!applied) return applied.error();
  AdminReply reply{.receipt = *applied};
  reply.change.prices = std::move(*prices);
  return reply;
}

Result<Receipt> Core::confirm_leap(model::Command command) {
  // A stopped database holds nothing back yet, but would if a server opened it now.
  const Result<model::Time> reading = role_ == Role::caretaker ? read_clock() : Result<model::Time>(0);
  if (!reading) return reading.error();
  Result<Receipt> receipt = record([&](model::Engine& engine) -> Result<Receipt> {
    LeapGuard leap = leap_;
    if (role_ == Role::caretaker) leap.follow(*reading, engine.config()->settings.max_leap);
    if (leap.held() == 0) return Receipt{};
    command.value = static_cast<double>(leap.held());
    Result<Receipt> recorded = engine.run(command);
    leap.confirm();
    if (recorded) leap_ = leap;
    return recorded;
  });
  if (!receipt) return receipt;
  if (const Result<void> moved = catch_up(); !moved) return moved.error();
  return receipt;
}

Result<AdminReply> Core::import_players(const std::vector<ImportedPlayer>& players,
                                        const Reason& reason) noexcept {
  return guarded([&]() -> Result<AdminReply> {
    if (closed_) return closed_error();
    std::unordered_set<std::string_view> names;
    for (std::size_t index = 0; index < players.size(); ++index) {
      const model::Command command = import_command(players[index]);
      const Result<void> checked =
          names.insert(players[index].name).second
              ? inspect([&](const model::Engine& engine) { return engine.check(command); })
              : Error(Code::bad_argument, "the list has this name twice");
      if (checked) continue;
      return model::failure(checked.code(), "player ", index + 1, " (", command.player.substr(0, 64),
                            "): ", checked.error().message());
    }
    AdminReply reply;
    const std::size_t at_once = cluster_ ? std::min(imports_at_once, options_.queue_limit) : 1;
    for (std::size_t first = 0; first < players.size(); first += at_once) {
      std::vector<model::Command> commands;
      for (std::size_t index = first; index < std::min(first + at_once, players.size()); ++index)
        commands.emplace_back(import_command(players[index])).reason = reason;
      const Result<Receipt> receipt = run_all(commands);
      if (!receipt) {
        return model::failure(receipt.code(), "the import stopped after ", first,
                              " players, and can safely be repeated: ", receipt.error().message());
      }
      if (receipt->event != 0) reply.receipt = {reply.receipt.total + receipt->total, receipt->event};
    }
    return reply;
  });
}

Result<AdminReply> Core::once_durable(Result<AdminReply> reply) {
  if (!reply || reply->receipt.event == 0) return reply;
  const Result<void> flushed = recorder_->durability().flush();
  if (flushed || durable_event() >= reply->receipt.event) return reply;
  // Not `unavailable`, which would say that nothing has happened.
  return model::failure(Code::timed_out, "the change is event ", reply->receipt.event,
                        ", which is not on disk yet: ", flushed.error().message());
}

}  // namespace ducat::runtime
