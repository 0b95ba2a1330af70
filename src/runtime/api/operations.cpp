// What operators do.
#include "format/economy_file.hpp"
#include "runtime/api/arguments.hpp"

namespace ducat {
namespace {

/// Carries out a command on a target, after `complete` has added what is particular to it.
template <class Complete>
Result<void> steer_target(runtime::Core& core, model::EventType type, const Target& target,
                          const Reason& reason, const Complete& complete) {
  return runtime::guarded([&] {
    model::Command command{.type = type,
                           .market = target.market,
                           .item = target.item,
                           .family = target.family,
                           .reason = reason};
    complete(command);
    return runtime::outcome_of(core.carry_out(std::move(command)));
  });
}

Result<void> steer_target(runtime::Core& core, model::EventType type, const Target& target,
                          const Reason& reason) {
  return steer_target(core, type, target, reason, [](const model::Command&) {});
}

template <class Given>
Result<ConfigChange> apply_file(runtime::Core& core, const Given& source, const Reason& reason,
                                bool dry_run) {
  return runtime::guarded([&]() -> Result<ConfigChange> {
    const auto in_force =
        core.inspect([](const model::Engine& engine) -> Result<std::shared_ptr<const model::Config>> {
          return engine.config();
        });
    if (!in_force) return in_force.error();
    const auto config = format::read_economy(source, in_force->get()).result();
    if (!config) return config.error();
    if constexpr (std::same_as<Given, EconomySource>) {
      // Such as what a failed query leaves.
      if (Result<void> whole = format::check_not_emptied(**in_force, **config); !whole) return whole.error();
    }
    auto reply =
        core.carry_out({.type = model::EventType::config, .config = *config, .reason = reason}, dry_run);
    if (!reply) return reply.error();
    return std::move(reply->change);
  });
}

}  // namespace

Result<ConfigChange> Economy::apply(const std::string& economy_file, const Reason& reason) {
  return apply_file(*core_, economy_file, reason, false);
}

Result<ConfigChange> Economy::preview(const std::string& economy_file) const {
  return apply_file(*core_, economy_file, {}, true);
}

Result<ConfigChange> Economy::apply(const EconomySource& source, const Reason& reason) {
  return apply_file(*core_, source, reason, false);
}

Result<ConfigChange> Economy::preview(const EconomySource& source) const {
  return apply_file(*core_, source, {}, true);
}

Result<void> Economy::set_quota(std::string_view rule, double quota, const Reason& reason) {
  return steer_target(*core_, model::EventType::quota, {}, reason, [&](model::Command& command) {
    command.rule = rule;
    command.value = quota;
  });
}

Result<void> Economy::pin(const Target& target, const Pin& prices, const Reason& reason) {
  return steer_target(*core_, model::EventType::pin, target, reason,
                      [&](model::Command& command) { command.pin = prices; });
}

Result<void> Economy::unpin(const Target& target, const Reason& reason) {
  return steer_target(*core_, model::EventType::unpin, target, reason);
}

Result<void> Economy::freeze(const Target& target, const Reason& reason) {
  return steer_target(*core_, model::EventType::freeze, target, reason);
}

Result<void> Economy::thaw(const Target& target, const Reason& reason) {
  return steer_target(*core_, model::EventType::thaw, target, reason);
}

Result<void> Economy::reset_counters(const Target& target, std::string_view rule, Player player,
                                     const Reason& reason) {
  std::string name;
  Result<void> named = core_->inspect([&](const model::Engine& engine) {
    Result<void> party = check_party(core_->handles(), engine, player, {}, runtime::Stranger::allowed);
    if (party && player) name = engine.name(model::Kind::player, runtime::id_of(player));
    return party;
  });
  if (!named) return named;
  return steer_target(*core_, model::EventType::reset_counters, target, reason, [&](model::Command& command) {
    command.rule = rule;
    command.player = name;
  });
}

Result<void> Economy::reset_marks(const Target& target, const Reason& reason) {
  return steer_target(*core_, model::EventType::reset_marks, target, reason);
}

Result<void> Economy::confirm_leap(const Reason& reason) {
  return steer_target(*core_, model::EventType::confirm_leap, {}, reason);
}

}  // namespace ducat
