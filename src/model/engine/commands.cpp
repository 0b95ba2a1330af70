// Commands, which name things, turned into the orders and rows that the engine takes.
#include <cmath>

#include "model/base/text.hpp"
#include "model/engine/changes.hpp"
#include "model/engine/events.hpp"
#include "model/engine/orders.hpp"
#include "model/engine/stat_changes.hpp"

namespace ducat::model {
namespace {

bool is_order(EventType type) { return type <= EventType::quote; }
bool is_targeted(EventType type) { return type >= EventType::pin && type <= EventType::reset_marks; }

Error no_such(Code code, Kind kind, std::string_view name) {
  return failure(code, "the economy has no ", name_of(kind), " named ", name);
}

/// Refers to the command and to `lines`.
Order order_of(const CompiledConfig& compiled, const Command& command, std::vector<OrderLine>& lines) {
  for (const NamedLine& line : command.lines) {
    const bool whole = std::abs(line.quantity) < 1e15 && line.quantity == std::floor(line.quantity);
    lines.push_back({compiled.find(Kind::item, line.item),
                     whole ? static_cast<std::int64_t>(line.quantity) : 0, line.quality});
  }
  return {.side = command.type == EventType::quote ? command.side
                  : command.type == EventType::buy ? Side::buy
                                                   : Side::sell,
          .market = compiled.find(Kind::market, command.market),
          .lines = lines,
          .terms = command.terms,
          .id = command.id};
}

Result<Receipt> run_order(Engine& engine, State& state, const Command& command) {
  std::vector<OrderLine> lines;
  Order order = order_of(state.compiled(), command, lines);
  const auto named = [&](const Error& error) {
    for (std::size_t i = 0; i < lines.size() && error.code() == Code::unknown_item; ++i) {
      if (lines[i].item == 0) return no_such(Code::unknown_item, Kind::item, command.lines[i].item);
    }
    return error;
  };
  NameTable& players = state.names[Kind::player];
  if (command.type == EventType::quote) {
    order.player = players.find(command.player);
    const Result<Quote> quote = engine.quote(order);
    return quote ? Result<Receipt>(Receipt{quote->total}) : named(quote.error());
  }
  order.player = players.intern(command.player);
  Result<Receipt> receipt = engine.trade(order);
  return receipt ? std::move(receipt) : named(receipt.error());
}

std::vector<EventRow> rows_of(State& state, const Command& command, PlayerId player) {
  const CompiledConfig& compiled = state.compiled();
  Names& names = state.names;
  EventRow row{.type = command.type, .player = player};
  if (is_targeted(command.type) || command.type == EventType::influence)
    row.market = compiled.find(Kind::market, command.market);
  if (is_targeted(command.type)) {
    row.item = compiled.find(Kind::item, command.item);
    row.family = compiled.find(Kind::family, command.family);
  }
  std::vector<EventRow> rows;
  switch (command.type) {
    case EventType::mission: row.subject = names[Kind::mission].intern(command.mission); break;
    case EventType::join:
    case EventType::influence:
      row.subject = command.group.empty() ? 0 : names[Kind::group].intern(command.group);
      break;
    case EventType::population: row.subject = compiled.find(Kind::segment, command.segment); break;
    case EventType::quota:
    case EventType::reset_counters: row.subject = compiled.find(Kind::rule, command.rule); break;
    case EventType::confirm_leap: row.amount = static_cast<std::int64_t>(command.value); break;
    case EventType::pin:
      for (const ItemId item : items_within(compiled, {row.item, row.family, 0}))
        add_pin_rows(state, item, command, row.market, rows);
      return rows;
    case EventType::import:
      rows.push_back({.type = row.type,
                      .action = command.last_seen ? Action::seen : Action::none,
                      .player = player,
                      .amount = command.last_seen.value_or(0)});
      [[fallthrough]];
    case EventType::stats:
      for (const NamedStat& stat : command.stats) {
        rows.push_back({.type = row.type,
                        .action = stat.add ? Action::add : Action::set,
                        .player = player,
                        .subject = names[Kind::stat].intern(stat.name),
                        .value = stat.value});
      }
      break;
    default: break;
  }
  if (command.type == EventType::population || command.type == EventType::quota ||
      command.type == EventType::influence) {
    row.value = command.value;
  }
  if (rows.empty()) rows.push_back(row);
  return rows;
}

Result<void> check_target(const CompiledConfig& compiled, const Command& command) {
  const auto missing = [&compiled](Kind kind, const std::string& name) {
    return !name.empty() && compiled.find(kind, name) == 0;
  };
  if (missing(Kind::market, command.market))
    return no_such(Code::unknown_market, Kind::market, command.market);
  if (missing(Kind::item, command.item)) return no_such(Code::unknown_item, Kind::item, command.item);
  if (missing(Kind::family, command.family)) return no_such(Code::unknown_item, Kind::family, command.family);
  if (missing(Kind::rule, command.rule)) return no_such(Code::bad_argument, Kind::rule, command.rule);
  if (!command.item.empty() && !command.family.empty())
    return failure(Code::bad_argument, "name an item or a family, not both");
  for (const std::optional<double>& price : {command.pin.buy, command.pin.sell}) {
    if (Result<void> checked = check_pinned_price(price.value_or(0)); !checked) return checked;
  }
  if (command.pin.sell.value_or(0) <= command.pin.buy.value_or(infinity)) return {};
  return failure(Code::bad_argument, "a shop that pays ", *command.pin.sell, " and charges ",
                 *command.pin.buy, " prints money");
}

Result<void> check_stats(const Command& command) {
  if (command.stats.size() > 2 * limits::stats_per_player) {
    return failure(Code::bad_argument, "a player may have at most ", limits::stats_per_player, " stats");
  }
  for (const NamedStat& stat : command.stats) {
    if (Result<void> checked = check_name(Kind::stat, stat.name); !checked) return checked;
    if (Result<void> checked = check_stat_value(stat.name, stat.value); !checked) return checked;
  }
  return {};
}

Result<void> check_import(const Command& command) {
  if (command.last_seen && (*command.last_seen < limits::earliest || *command.last_seen > limits::latest))
    return failure(Code::bad_argument, "last_seen must lie within the years 1 to 9999");
  for (const NamedStat& stat : command.stats) {
    if (stat.name.starts_with("missions.") && stat.value < 0)
      return failure(Code::bad_argument, stat.name, " must be a number of completions, not ", stat.value);
  }
  return check_stats(command);
}

}  // namespace

Result<void> Engine::check(const Command& command) const {
  if (command.at && (*command.at < limits::earliest || *command.at > limits::latest)) {
    return failure(Code::bad_argument, "the time must lie within the years 1 to 9999");
  }
  if (Result<void> checked = check_reason(command.reason); !checked) return checked;
  if (command.type == EventType::config) {
    return command.config ? Result<void>() : failure(Code::bad_argument, "a config event needs an economy");
  }
  if (is_about_player(command.type)) {
    if (Result<void> checked = check_name(Kind::player, command.player); !checked) return checked;
  }
  const CompiledConfig& compiled = state_->compiled();
  if (is_targeted(command.type)) return check_target(compiled, command);
  if (std::vector<OrderLine> lines; is_order(command.type))
    return check_arguments(order_of(compiled, command, lines));
  switch (command.type) {
    case EventType::mission: return check_name(Kind::mission, command.mission);
    case EventType::stats: return check_stats(command);
    case EventType::import: return check_import(command);
    case EventType::population: return check_population(compiled, command.segment, command.value);
    case EventType::quota: return check_quota(compiled, command.rule, command.value);
    case EventType::join:
      return command.group.empty() ? Result<void>() : check_name(Kind::group, command.group);
    case EventType::influence: {
      const Result<void> checked = check_name(Kind::group, command.group);
      return checked ? check_points(command.value) : checked;
    }
    case EventType::confirm_leap: return check_points(command.value);
    default: return {};
  }
}

Result<Receipt> Engine::run(const Command& command) {
  State& state = *state_;
  if (command.at && state.published.get() != nullptr && *command.at <= limits::latest) advance(*command.at);
  if (Result<void> checked = check(command); !checked) return checked.error();
  if (command.type == EventType::config) {
    if (Result<void> done = configure(command.config, command.at.value_or(now()), command.reason); !done)
      return done.error();
    return Receipt{0, last_event()};
  }
  if (command.type == EventType::refund) return refund(command.id, command.units, command.reason);
  if (!command.market.empty() && find(Kind::market, command.market) == 0) {
    return no_such(Code::unknown_market, Kind::market, command.market);
  }
  if (is_order(command.type)) return run_order(*this, state, command);

  NameTable& players = state.names[Kind::player];
  PlayerId player = players.find(command.player);
  if (player == 0 && (command.type == EventType::logout || command.type == EventType::forget))
    return Receipt{};
  if (player == 0 && is_about_player(command.type)) player = players.intern(command.player);
  if (command.type == EventType::reset_counters && !command.player.empty() &&
      !state.players.view(player).known) {
    return failure(Code::bad_argument, "no player is named ", command.player);
  }
  std::vector<EventRow> rows = rows_of(state, command, player);
  if (rows.empty())
    return failure(Code::not_traded, "the shop does not trade that there, so there is no price to pin");
  rows.front().reason = share_reason(command.reason);
  return record(rows);
}

}  // namespace ducat::model
