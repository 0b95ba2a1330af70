// Every type of event, described once. Files, the journal, the cluster and the command all follow this table.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "model/base/basics.hpp"
#include "model/spec/order_terms.hpp"

namespace ducat::model {

// clang-format off
enum class EventType : std::uint8_t {
  buy, sell, quote, refund, mission, login, logout, forget, stats, population, quota, join, influence, import,
  config, pin, unpin, freeze, thaw, reset_counters, reset_marks, confirm_leap, buy_back, stock, account,
  rename, flow, player_trade, signal,
};
// clang-format on

/// What a key holds: its field in Command, and its column in EventRow.
enum class Form : std::uint8_t {
  name,      ///< by its kind; see `name_fields`
  number,    ///< `value`; `value`
  count,     ///< the same, and whole
  amount,    ///< `value`; `amount`
  id,        ///< `id`; `order_id`
  units,     ///< `units`; `subject`
  coins,     ///< `coins`; `amount`
  seller,    ///< `seller`; `subject`
  currency,  ///< `currency`; none, since it is stored with the flow's hour
  new_name,  ///< `new_name`; none, since the journal has only a player's latest name
  // These stand for several keys, or for rows of their own.
  stats,    ///< "set" and "add": `stats`; a row each, with `action`, `subject` and `value`
  history,  ///< "set", "missions" and "last_seen": the same, after a row with `last_seen` as its `amount`
  prices,   ///< "buy" and "sell": `pin`; a row for each item, market and side
  files,    ///< the fields of a ConfigSource: `config`; a ConfigRow
  side,     ///< "side": `side`
  lines,    ///< "lines", or one line's own keys: `lines`; a TradeRow each
  terms,    ///< the terms of one scope: `terms`; TradeDetails
};

enum class Need : std::uint8_t { optional, required, or_null };

struct EventKey {
  Form form = Form::name;
  const char* key = "";
  Need need = Need::optional;
  double low = 0;  ///< of a number, a count or an amount
  double high = std::numeric_limits<double>::max();
  Kind kind = Kind::player;
  TermScope scope = TermScope::orders;
};

struct EventSpec {
  enum class Sort : std::uint8_t { trade, quote, refund, targeted, other };
  enum class By : std::uint8_t { anyone, operators };

  constexpr EventSpec(EventType of, const char* spelled, Sort sorted, By stated, const char* shown,
                      std::initializer_list<EventKey> given)
      : type(of), name(spelled), sort(sorted), by(stated), summary(shown), count_(given.size()) {
    std::copy(given.begin(), given.end(), keys_.begin());
  }
  /// In the order in which they are read.
  constexpr std::span<const EventKey> keys() const { return {keys_.data(), count_}; }

  EventType type;
  const char* name;  ///< in files and in the database
  Sort sort;
  By by;
  const char* summary;  ///< for people; the command fills in each {word}

 private:
  std::array<EventKey, 9> keys_{};
  std::size_t count_;
};

inline constexpr auto event_specs = [] {
  using enum EventSpec::Sort;
  using enum EventSpec::By;
  using enum Need;
  using Type = EventType;
  const auto name = [](Kind kind, Need need) { return EventKey{.need = need, .kind = kind}; };
  const auto terms = [](TermScope scope) { return EventKey{.form = Form::terms, .scope = scope}; };
  const EventKey player = name(Kind::player, required);
  const EventKey item = name(Kind::item, optional);
  const EventKey family = name(Kind::family, optional);
  const EventKey market = name(Kind::market, optional);
  const EventKey vendor = name(Kind::vendor, optional);
  const EventKey last_units{Form::units, "quantity", optional, 1, limits::count};
  const EventKey id{Form::id, "id"};
  constexpr auto most_coins = static_cast<double>(limits::total);
  // clang-format off
  const auto trade_keys = {player, id, terms(TermScope::trades), {Form::lines}, market, vendor,
                           terms(TermScope::orders), terms(TermScope::buys), terms(TermScope::payments)};
  return std::to_array<EventSpec>({
      {Type::buy, "buy", trade, anyone, "{lines}{in}", trade_keys},
      {Type::sell, "sell", trade, anyone, "{lines}{in}", trade_keys},
      {Type::quote, "quote", quote, anyone, "{side} {lines}{in}",
       {name(Kind::player, optional), {Form::side}, {Form::lines}, market, vendor, terms(TermScope::orders),
        terms(TermScope::buys), terms(TermScope::payments)}},
      {Type::refund, "refund", refund, anyone, "order {id}", {{Form::id, "id", required}, last_units}},
      {Type::mission, "mission", other, anyone, "{subject}", {player, name(Kind::mission, required), id}},
      {Type::login, "login", other, anyone, "", {player}},
      {Type::logout, "logout", other, anyone, "", {player}},
      {Type::forget, "forget", other, anyone, "", {player}},
      {Type::stats, "stats", other, anyone, "{stats}", {player, {Form::stats}, id}},
      {Type::population, "population", other, anyone, "{subject} = {value}",
       {name(Kind::segment, required), {Form::count, "count", required, 0, limits::count}}},
      {Type::quota, "quota", other, anyone, "{subject} = {value}",
       {name(Kind::rule, required), {Form::number, "quota", required, 0, limits::count}}},
      {Type::join, "join", other, anyone, "{subject}", {player, name(Kind::group, or_null)}},
      {Type::influence, "influence", other, anyone, "{value} points for {subject}{in}",
       {name(Kind::group, required), {Form::number, "points", required, -limits::stat, limits::stat}, market, id}},
      {Type::import, "import", other, anyone, "{stats}", {player, {Form::history}}},
      {Type::config, "config", other, operators, "{file}", {{Form::files}}},
      {Type::pin, "pin", targeted, operators, "{target}", {item, family, market, {Form::prices}}},
      {Type::unpin, "unpin", targeted, operators, "{target}", {item, family, market}},
      {Type::freeze, "freeze", targeted, operators, "{target}", {item, family, market}},
      {Type::thaw, "thaw", targeted, operators, "{target}", {item, family, market}},
      {Type::reset_counters, "reset_counters", targeted, operators, "{target}",
       {item, family, market, name(Kind::rule, optional), name(Kind::player, optional)}},
      {Type::reset_marks, "reset_marks", targeted, operators, "{target}", {item, family, market}},
      {Type::confirm_leap, "confirm_leap", other, operators, "{days} days", {{Form::amount, "leap_ms"}}},
      {Type::buy_back, "buy_back", refund, anyone, "order {id}",
       {{Form::id, "id", required}, last_units, terms(TermScope::payments)}},
      {Type::stock, "stock", other, anyone, "{value} {item}{in}",
       {name(Kind::vendor, required), name(Kind::item, required), name(Kind::listing, optional),
        {Form::count, "units", required, 0, limits::count}}},
      {Type::account, "account", other, anyone, "{subject}", {player, name(Kind::account, required)}},
      {Type::rename, "rename", other, anyone, "", {player, {Form::new_name, "to", required}}},
      {Type::flow, "flow", other, anyone, "{coins} from {subject}",
       {name(Kind::source, required), {Form::coins, "amount", required, -most_coins, most_coins},
        {Form::currency, "currency"}, name(Kind::player, optional), id}},
      {Type::player_trade, "player_trade", other, anyone, "{value} {item} for {coins}",
       {name(Kind::item, required), {Form::count, "quantity", required, 1, limits::count},
        {Form::coins, "total", required, 1, most_coins}, name(Kind::player, optional), {Form::seller, "seller"}, id}},
      {Type::signal, "signal", other, anyone, "{subject} = {value}{in}",
       {name(Kind::signal, required), {Form::number, "value", required, -limits::stat, limits::stat}, market}},
  });
  // clang-format on
}();

constexpr const EventSpec& spec_of(EventType type) { return event_specs.at(static_cast<std::size_t>(type)); }
static_assert(std::ranges::all_of(event_specs, [](const auto& spec) { return &spec == &spec_of(spec.type); }),
              "each type's line is at its place in the enum");

inline constexpr auto event_type_names = [] {
  std::array<std::string_view, event_specs.size()> names;
  std::ranges::transform(event_specs, names.begin(), &EventSpec::name);
  return names;
}();

constexpr const char* name_of(EventType type) { return spec_of(type).name; }
constexpr std::optional<EventType> event_type_named(std::string_view name) {
  const auto found = std::ranges::find(event_specs, name, &EventSpec::name);
  return found == event_specs.end() ? std::nullopt : std::optional(found->type);
}

constexpr bool is_trade(EventType type) { return spec_of(type).sort == EventSpec::Sort::trade; }
/// A trade or a quote.
constexpr bool has_lines(EventType type) {
  return is_trade(type) || spec_of(type).sort == EventSpec::Sort::quote;
}
/// A refund or a buy-back.
constexpr bool is_reversal(EventType type) { return spec_of(type).sort == EventSpec::Sort::refund; }
constexpr bool has_total(EventType type) { return has_lines(type) || is_reversal(type); }
constexpr bool is_targeted(EventType type) { return spec_of(type).sort == EventSpec::Sort::targeted; }
constexpr bool is_for_operators(EventType type) { return spec_of(type).by == EventSpec::By::operators; }

/// Whether an event of this type must name a player.
constexpr bool is_about_player(EventType type) {
  return std::ranges::any_of(spec_of(type).keys(), [](const EventKey& key) {
    return key.form == Form::name && key.kind == Kind::player && key.need == Need::required;
  });
}

}  // namespace ducat::model
