// What operators do: pins, freezes and resets.
#include <unordered_set>

#include "model/base/text.hpp"
#include "model/engine/changes.hpp"
#include "model/engine/events.hpp"
#include "model/engine/kernel.hpp"

namespace ducat::model {
namespace {

void clear_lots(State& state, Reach reach) {
  CompiledConfig& compiled = state.compiled();
  std::vector<ItemId> items = items_within(compiled, reach);
  if (reach.item == 0 && reach.family == 0) {
    for (const auto& each : compiled.dormant.items) items.push_back(each.first);
  }
  for (const MarketId market :
       reach.market != 0 ? std::vector<MarketId>{0, reach.market} : compiled.guard.markets()) {
    for (const ItemId item : items)
      compiled.each_ledger(market, item, [&](GuardPlace at) { compiled.guard.clear(at); });
  }
}

Result<void> change_controls(State& state, std::span<const EventRow> rows, Reach reach) {
  const CompiledConfig& compiled = state.compiled();
  const Controls* const before = state.controls.get();
  auto controls = before != nullptr ? std::make_unique<Controls>(*before) : std::make_unique<Controls>();
  const Controls::FamilyOf family_of = [&compiled](ItemId item) { return compiled.family_of(item); };
  const EventType type = rows.front().type;
  if (type == EventType::pin) {
    for (const EventRow& row : rows) {
      if (Result<void> checked = check_pinned_price(row.value); !checked) return checked;
      controls->pin(row.item, row.action == Action::sell ? Side::sell : Side::buy, row.market, row.value);
    }
  } else if (type == EventType::unpin) {
    controls->unpin(reach, family_of, compiled.markets);
  } else {
    controls->set_frozen(reach, type == EventType::freeze, family_of);
  }
  controls->refresh_filter();
  if (controls->pins.empty() && controls->freezes.empty()) controls.reset();
  const Version::Change change(state.version);
  state.controls.replace(std::move(controls), state.retired);
  if (type != EventType::pin) return {};
  state.pin_event = state.last_event + 1;
  for (const EventRow& row : rows) clear_lots(state, {row.item, 0, row.market});
  return {};
}

/// A counter that also prices other goods or markets is reset only if its rule is named.
bool lies_within(const CounterRef& ref, Reach reach) {
  if (ref.global && reach.market != 0) return false;
  return ref.scope == Scope::item || (reach.item == 0 && (ref.scope == Scope::family || reach.family == 0));
}

/// Players' counters go back to untouched, which is the same whether or not a sweep has dropped them.
void reset_own_counters(State& state, PlayerId id, const std::unordered_set<std::uint64_t>& keys) {
  const CounterTable* const table = state.players.view(id).counters.get();
  if (table == nullptr) return;
  for (CounterTable::Slot& slot : table->slots()) {
    if (!keys.contains(slot.key.get())) continue;
    state.checkpointer.touch(id, state.players.record(id));
    slot.cell.set({});
  }
}

void reset_some_counters(State& state, Reach reach, const Rule* only, PlayerId player) {
  CompiledConfig& compiled = state.compiled();
  std::unordered_set<std::uint64_t> own_keys;
  std::vector<SharedCounters::Place> shared;
  const std::vector<ItemId> items = items_within(compiled, reach);
  for (const MarketId market : reach.market != 0 ? std::vector{reach.market} : compiled.markets) {
    for (const ItemId item : items) {
      for (const CounterRef& ref : compiled.counters_of(market, item)) {
        if (only != nullptr ? ref.rule != only : !lies_within(ref, reach)) continue;
        if (player != 0 && !ref.per_player) continue;
        const CounterAddress address =
            ref.address({0, nullptr, item, compiled.family_of(item), market, Side::buy});
        if (ref.per_player) own_keys.insert(CounterKey::of(ref.rule->identity().edition, address));
        if (!ref.per_player) shared.push_back({address.market, ref.column, address.index});
        state.orders.note_reset(player, CounterKey::of(ref.rule->identity().lineage, address),
                                state.last_event + 1, state.now.get());
      }
    }
  }
  const Version::Change change(state.version);
  for (const SharedCounters::Place at : shared) {
    const CounterRule& rule = *compiled.rules.columns[at.column].rule;
    if (rule.level(compiled.cell_at(at)) != rule.fresh_level())
      compiled.counters->change(at).set(rule.cell_at(rule.fresh_level()));
  }
  if (player != 0) {
    reset_own_counters(state, state.players.holder_of(player), own_keys);
    return reset_own_counters(state, player, own_keys);
  }
  if (own_keys.empty()) return;
  for (const PlayerId holder : state.players.counter_holders()) reset_own_counters(state, holder, own_keys);
}

Result<void> reset_counters(State& state, const EventRow& row, Reach reach) {
  const std::string_view name = state.names[Kind::rule].name(row.subject);
  const Rule* const only = state.compiled().rule(name);
  if (row.subject != 0 && (only == nullptr || !only->def().is_counter())) {
    return failure(Code::bad_argument, "the rule ", name, " has no counters");
  }
  if (row.player != 0 && !state.players.view(row.player).known) {
    return failure(Code::bad_argument, "that player is not known");
  }
  if (reach == Reach{} && row.player == 0) {
    return restart_rules(state, [only](const Rule& rule) {
      return only != nullptr ? &rule == only : rule.def().is_counter();
    });
  }
  reset_some_counters(state, reach, only, row.player);
  return {};
}

}  // namespace

void add_pin_rows(const State& state, ItemId item, const Command& command, MarketId target,
                  std::vector<EventRow>& rows) {
  const CompiledConfig& compiled = state.compiled();
  const PriceRanges::Best listed = compiled.ranges.listed(item);
  const auto is_traded = [&](Side side) { return compiled.item(item)->base(side) || listed[index_of(side)]; };
  // Negative where that side is not given, or not traded.
  const double given_buy = is_traded(Side::buy) ? command.pin.buy.value_or(-1) : -1;
  const double given_sell = is_traded(Side::sell) ? command.pin.sell.value_or(-1) : -1;
  if (!command.item.empty() && (command.pin.buy || command.pin.sell) && given_buy < 0 && given_sell < 0)
    return;
  const auto add = [&](Side side, MarketId market, double price) {
    rows.push_back({.type = EventType::pin,
                    .action = side == Side::buy ? Action::buy : Action::sell,
                    .market = market,
                    .item = item,
                    .value = price});
  };
  // Negative where that side is not traded.
  const auto held = [&](Side side, MarketId market) -> double {
    PriceInputs inputs;
    Lots lots(opposite(side));
    // A host's own range of modifiers need not include 1.
    read_unit(state, side, item, {.market = market, .modifier = compiled.min_modifier}, inputs, lots);
    if (inputs.refusal != Code::ok)
      return math::at_most(listed[index_of(side)].value_or(-1), static_cast<double>(limits::total));
    inputs.clamp.modifier = 1;
    return math::at_most(inputs.clamp.price(inputs.raw), static_cast<double>(limits::total));
  };
  if (given_buy >= 0) add(Side::buy, target, given_buy);
  if (given_sell >= 0) add(Side::sell, target, given_sell);
  for (const MarketId market : compiled.markets) {
    if (target != 0 && market != target) continue;
    const double buy = given_buy >= 0 ? given_buy : held(Side::buy, market);
    const double sell = given_sell >= 0 ? given_sell : held(Side::sell, market);
    if (given_buy < 0 && buy >= 0) add(Side::buy, market, std::max(buy, given_sell));
    if (given_sell < 0 && sell >= 0) add(Side::sell, market, buy >= 0 ? std::min(sell, buy) : sell);
  }
}

Result<void> check_pinned_price(double price) {
  if (price >= 0 && price <= static_cast<double>(limits::total)) return {};
  return failure(Code::bad_argument, "a pinned price must be from 0 to ", limits::total, ", not ", price);
}

Result<void> steer(State& state, std::span<const EventRow> rows) {
  const CompiledConfig& compiled = state.compiled();
  for (const EventRow& row : rows) {
    if (row.market != 0 && compiled.market(row.market) == nullptr) {
      return failure(Code::unknown_market, "that market is not in the economy");
    }
    if ((row.item != 0 || row.type == EventType::pin) && compiled.item(row.item) == nullptr) {
      return failure(Code::unknown_item, "that item is not in the economy");
    }
  }
  const EventRow& row = rows.front();
  const Reach reach{row.item, row.item != 0 ? 0 : row.family, row.market};
  switch (row.type) {
    case EventType::pin:
    case EventType::unpin:
    case EventType::freeze:
    case EventType::thaw: return change_controls(state, rows, reach);
    case EventType::reset_counters: return reset_counters(state, row, reach);
    case EventType::reset_marks: {
      const Version::Change change(state.version);
      clear_lots(state, reach);
      return {};
    }
    default: return failure(Code::bad_argument, "a ", name_of(row.type), " event cannot be recorded as rows");
  }
}

}  // namespace ducat::model
