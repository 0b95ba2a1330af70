#include "model/engine/changes.hpp"

#include "model/base/text.hpp"

namespace ducat::model {

void republish(State& state) {
  const Time now = state.now.get();
  for (Rule* const rule : state.compiled().watchers) {
    rule->observe(now);
    rule->publish(now);
  }
  state.compiled().catalog->refresh_common_effects();
}

void add_influence(State& state, MarketId market, GroupId group, double points, EventNumber event) {
  Influence& influence = state.society.influence[market][group];
  influence = {math::clamp(influence.points + points, -limits::stat, limits::stat), event};
  for (Rule* const rule : state.compiled().rules.standings) rule->influence_changed(market);
}

void add_to_own_counter(State& state, PlayerId id, const CounterRule& rule, std::uint64_t key,
                        double amount) {
  PlayerRecord& record = state.players.record(id);
  state.checkpointer.touch(id, record);
  state.players.set_counter(id, key, rule.cell_plus(record.counter(key), amount));
}

void move_stock(State& state, VendorId vendor, Id key, Side side, std::int64_t units) {
  CompiledConfig& compiled = state.compiled();
  const ListingTerms& terms = compiled.vendors->class_of_stock(vendor, key).terms();
  const Time now = state.now.get();
  const Time resold_until = now + compiled.vendors->view(vendor).resells();
  Stock stock = compiled.stock(vendor, key, terms, now);
  if (side == Side::sell) {
    stock.bring(std::max(units, -stock.resold), units > 0 ? resold_until : stock.resold_until);
  } else if (units > 0) {
    stock.take(terms, units, now);
  } else {
    const std::int64_t own = std::min(-units, stock.missing);
    stock.missing -= own;
    if (own < -units) stock.bring(-units - own, stock.resold > 0 ? stock.resold_until : resold_until);
  }
  compiled.stocks->change({vendor, 0, key}).set(stock);
}

std::string_view currency_of(const State& state, const LoggedOrder& order, const LoggedLine& line) {
  const std::string* const was =
      line.extras.currency == 0 ? state.orders.resets.currency_at(order.event, line.item) : nullptr;
  return was != nullptr ? *was : state.compiled().currency_name(line.item, line.extras.currency);
}

void count_cost(State& state, std::string_view name, Money amount) {
  if (state.compiled().find(Kind::item, name) == 0)
    state.flows.add(state.now.get(), state.flows.number_of(name), 0, amount);
}

void journal_name(State& state, Kind kind, Id id) {
  if (state.journaling() && id != 0 && state.names[kind].mark_stored(id))
    state.pending.names.push_back({kind, id, std::string(state.names[kind].name(id))});
}

Receipt append_event(State& state, std::span<EventRow> rows) {
  const EventNumber event = state.last_event + 1;
  const PlayerId id = rows.front().player;
  const EventNumber previous = state.players.view(id).last_event;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EventRow& row = rows[i];
    row.event = event;
    row.part = static_cast<std::uint32_t>(i);
    row.at = state.now.get();
    row.previous = previous;
    if (const std::optional<Kind> kind = subject_kind(row.type)) journal_name(state, *kind, row.subject);
    if (state.journaling()) state.pending.events.push_back(row);
  }
  if (state.players.view(id).known) {
    PlayerRecord& player = state.players.record(id);
    state.checkpointer.touch(id, player);
    player.last_event = event;
  }
  state.last_event = event;
  return {0, event};
}

std::shared_ptr<const Reason> share_reason(const Reason& reason) {
  return reason.who.empty() && reason.why.empty() ? nullptr : std::make_shared<const Reason>(reason);
}

Result<void> check_reason(const Reason& reason) {
  for (const std::string* const part : {&reason.who, &reason.why}) {
    if (part->size() > limits::reason_bytes || !is_text(*part)) {
      return failure(Code::bad_argument, "who and why must be UTF-8 text of at most ", limits::reason_bytes,
                     " bytes");
    }
  }
  return {};
}

Result<void> check_name(Kind kind, std::string_view name) {
  const std::size_t most = kind == Kind::stat ? limits::stat_name_bytes : limits::name_bytes;
  if (!name.empty() && name.size() <= most && is_text(name)) return {};
  return failure(Code::bad_argument, "a ", name_of(kind), "'s name must be UTF-8 text of 1 to ", most,
                 " bytes");
}

Result<void> check_id(const State& state, Kind kind, Id id) {
  // A journal may be restored without the names of its players.
  if (!state.names[kind].name(id).empty() || (state.restoring && kind == Kind::player && id != 0)) return {};
  if (id == 0) return refusal(Code::bad_handle, "no ", name_of(kind), " was given");
  return refusal(Code::bad_handle, "that ", name_of(kind),
                 kind == Kind::player ? " has been forgotten" : " is unknown");
}

std::vector<ItemId> items_within(const CompiledConfig& compiled, Reach reach) {
  if (reach.item != 0)
    return compiled.item(reach.item) != nullptr ? std::vector{reach.item} : std::vector<ItemId>{};
  std::vector<ItemId> items;
  for (const ItemId item : compiled.items) {
    if (reach.family == 0 || compiled.family_of(item) == reach.family) items.push_back(item);
  }
  return items;
}

}  // namespace ducat::model
