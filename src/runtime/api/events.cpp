// What players do besides trading.
#include "model/spec/event_rows.hpp"
#include "runtime/api/arguments.hpp"

namespace ducat {
namespace {

using model::EventRow;
using model::EventType;

Result<model::Command> named_event(const runtime::Core& core, const model::Engine& engine,
                                   std::span<const EventRow> rows) {
  const EventRow& row = rows.front();
  const Player player = row.player != 0 ? core.handles().make<Player>(row.player) : Player{};
  const Result<void> party = check_party(core.handles(), engine, player, {}, runtime::Stranger::allowed);
  if (!party) return party.error();
  return model::command_of(
      rows, [&](model::Kind kind, model::Id id) { return std::string(engine.name(kind, id)); });
}

/// Records the event whose rows `fill(engine)` has checked and completed.
template <class Fill>
Result<void> record_rows(runtime::Core& core, std::span<EventRow> rows, const Fill& fill) {
  if (!core.in_cluster()) {
    return core.record(
        [&](model::Engine& engine) {
          const Result<void> filled = fill(engine);
          return filled ? runtime::outcome_of(engine.record(rows)) : filled;
        },
        rows.front().order_id);
  }
  return runtime::guarded([&]() -> Result<void> {
    const auto command = core.inspect([&](const model::Engine& engine) -> Result<model::Command> {
      if (const Result<void> filled = fill(engine); !filled) return filled.error();
      return named_event(core, engine, rows);
    });
    return command ? runtime::outcome_of(core.run(*command)) : command.error();
  });
}

/// `subject` may be empty only where that has a meaning.
template <class Tag>
Result<void> record_for_player(runtime::Core& core, EventType type, Player player, Handle<Tag> subject,
                               const char* noun, std::string_view id = {}) {
  EventRow row{.type = type,
               .player = runtime::id_of(player),
               .subject = runtime::id_of(subject),
               .order_id = std::string(id)};
  return record_rows(core, {&row, 1}, [&](const model::Engine&) -> Result<void> {
    if (!core.handles().owns(player)) return runtime::bad_handle("player", player);
    if (!core.handles().owns(subject) && (subject || type == EventType::mission)) {
      return runtime::bad_handle(noun, subject);
    }
    return {};
  });
}

Result<void> record_for_player(runtime::Core& core, EventType type, Player player) {
  return record_for_player(core, type, player, Group{}, "");
}

/// `rows` has room for every change, and at least one.
Result<void> record_stats(runtime::Core& core, Player player, std::span<const StatChange> changes,
                          std::span<EventRow> rows, std::string_view id) {
  return record_rows(core, rows, [&](const model::Engine&) -> Result<void> {
    if (!core.handles().owns(player)) return runtime::bad_handle("player", player);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      EventRow& row = rows[index];
      row.type = EventType::stats;
      row.order_id = id;
      row.player = runtime::id_of(player);
      if (changes.empty()) break;
      const StatChange& change = changes[index];
      if (!core.handles().owns(change.stat)) return runtime::bad_handle("stat", change.stat);
      row.action = change.add ? model::Action::add : model::Action::set;
      row.subject = runtime::id_of(change.stat);
      row.value = change.value;
    }
    return {};
  });
}

Result<void> record_stat(runtime::Core& core, Player player, StatChange change, std::string_view id = {}) {
  EventRow row;
  return record_stats(core, player, {&change, 1}, {&row, 1}, id);
}

/// For events that bring a name of their own.
template <class Complete>
Result<void> run_for_player(runtime::Core& core, EventType type, Player player, const Complete& complete) {
  const auto command = core.inspect([&](const model::Engine& engine) -> Result<model::Command> {
    const Result<void> party = check_party(core.handles(), engine, player, {}, runtime::Stranger::refused);
    if (!party) return party.error();
    model::Command made{.type = type,
                        .player = std::string(engine.name(model::Kind::player, runtime::id_of(player)))};
    complete(made);
    return made;
  });
  return runtime::guarded(
      [&] { return command ? runtime::outcome_of(core.run(*command)) : command.error(); });
}

}  // namespace

Result<void> Economy::set_account(Player player, std::string_view account) {
  return run_for_player(*core_, EventType::account, player,
                        [&](model::Command& command) { command.account = account; });
}

Result<void> Economy::rename(Player player, std::string_view name) {
  return run_for_player(*core_, EventType::rename, player,
                        [&](model::Command& command) { command.new_name = name; });
}

Result<void> Economy::set_stock(Vendor vendor, Item item, std::int64_t units, Listing listing) {
  EventRow row{.type = EventType::stock,
               .item = runtime::id_of(item),
               .value = static_cast<double>(units),
               .vendor = runtime::id_of(vendor),
               .listing = runtime::id_of(listing)};
  return record_rows(*core_, {&row, 1}, [&](const model::Engine&) -> Result<void> {
    if (!core_->handles().owns(vendor)) return runtime::bad_handle("vendor", vendor);
    if (!core_->handles().owns(item)) return runtime::bad_handle("item", item);
    if (!core_->handles().owns_or_empty(listing)) return runtime::bad_handle("listing", listing);
    return {};
  });
}

Result<void> Economy::report_flow(const Flow& flow) {
  const auto check = [&](const model::Engine&) -> Result<void> {
    if (!core_->handles().owns(flow.source)) return runtime::bad_handle("source", flow.source);
    return core_->handles().owns_or_empty(flow.player) ? Result<void>()
                                                       : runtime::bad_handle("player", flow.player);
  };
  if (!core_->in_cluster()) {
    return core_->record(
        [&](model::Engine& engine) {
          const Result<void> checked = check(engine);
          return !checked
                     ? checked
                     : runtime::outcome_of(engine.flow(runtime::id_of(flow.source), flow.amount,
                                                       flow.currency, runtime::id_of(flow.player), flow.id));
        },
        flow.id);
  }
  return runtime::guarded([&] {
    EventRow row{.type = EventType::flow,
                 .player = runtime::id_of(flow.player),
                 .subject = runtime::id_of(flow.source),
                 .amount = flow.amount,
                 .order_id = std::string(flow.id),
                 .currency_name = std::string(flow.currency)};
    return record_rows(*core_, {&row, 1}, check);
  });
}

Result<void> Economy::report_trade(const PlayerTrade& trade) {
  return runtime::guarded([&] {
    EventRow row{.type = EventType::player_trade,
                 .player = runtime::id_of(trade.buyer),
                 .item = runtime::id_of(trade.item),
                 .subject = runtime::id_of(trade.seller),
                 .value = static_cast<double>(trade.quantity),
                 .amount = trade.total,
                 .order_id = std::string(trade.id)};
    return record_rows(*core_, {&row, 1}, [&](const model::Engine& engine) -> Result<void> {
      if (!core_->handles().owns(trade.item)) return runtime::bad_handle("item", trade.item);
      if (!core_->handles().owns_or_empty(trade.buyer)) return runtime::bad_handle("player", trade.buyer);
      return check_party(core_->handles(), engine, trade.seller, {}, runtime::Stranger::allowed);
    });
  });
}

Result<void> Economy::set_signal(std::string_view name, double value, Market market) {
  return runtime::guarded([&]() -> Result<void> {
    const Result<std::string> where = market ? this->name(market) : std::string();
    if (!where) return where.error();
    return runtime::outcome_of(core_->run(
        {.type = EventType::signal, .market = *where, .signal = std::string(name), .value = value}));
  });
}

Result<std::optional<double>> Economy::player_price(Item item) const {
  return core_->inspect([&](const model::Engine& engine) -> Result<std::optional<double>> {
    if (!core_->handles().owns(item)) return runtime::bad_handle("item", item);
    return engine.player_price(runtime::id_of(item));
  });
}

Result<std::vector<GovernorStatus>> Economy::governors() const {
  return core_->inspect(
      [](const model::Engine& engine) -> Result<std::vector<GovernorStatus>> { return engine.governors(); });
}

Result<void> Economy::login(Player player) { return record_for_player(*core_, EventType::login, player); }
Result<void> Economy::logout(Player player) { return record_for_player(*core_, EventType::logout, player); }
Result<void> Economy::forget(Player player) { return record_for_player(*core_, EventType::forget, player); }

Result<void> Economy::complete(Player player, Mission mission, std::string_view id) {
  return record_for_player(*core_, EventType::mission, player, mission, "mission", id);
}

Result<void> Economy::join(Player player, Group group) {
  return record_for_player(*core_, EventType::join, player, group, "group");
}

Result<void> Economy::set_stat(Player player, Stat stat, double value) {
  return record_stat(*core_, player, {stat, value, false});
}

Result<void> Economy::add_stat(Player player, Stat stat, double amount, std::string_view id) {
  return record_stat(*core_, player, {stat, amount, true}, id);
}

Result<void> Economy::change_stats(Player player, const std::vector<StatChange>& changes,
                                   std::string_view id) {
  return runtime::guarded([&] {
    std::vector<EventRow> rows(std::max<std::size_t>(1, changes.size()));
    return record_stats(*core_, player, changes, rows, id);
  });
}

Result<void> Economy::report_population(std::string_view segment, std::int64_t count) {
  return runtime::guarded([&] {
    return runtime::outcome_of(core_->run({.type = EventType::population,
                                           .segment = std::string(segment),
                                           .value = static_cast<double>(count)}));
  });
}

Result<void> Economy::add_influence(Group group, double points, Market market, std::string_view id) {
  EventRow row{.type = EventType::influence,
               .subject = runtime::id_of(group),
               .value = points,
               .order_id = std::string(id)};
  return record_rows(*core_, {&row, 1}, [&](const model::Engine& engine) -> Result<void> {
    if (!core_->handles().owns(group)) return runtime::bad_handle("group", group);
    if (!core_->handles().owns_or_empty(market)) return runtime::bad_handle("market", market);
    row.market = market ? runtime::id_of(market) : engine.markets().front();
    return {};
  });
}

Result<void> Economy::import_players(const std::vector<ImportedPlayer>& players) {
  return runtime::guarded([&] { return runtime::outcome_of(core_->import_players(players, {})); });
}

}  // namespace ducat
