// Undoing an order, or its last units.
#include <algorithm>

#include "model/base/hash.hpp"
#include "model/base/text.hpp"
#include "model/engine/changes.hpp"

namespace ducat::model {
namespace {

void take_back(State& state, const LoggedOrder& order, const Movement& movement, double amount) {
  CompiledConfig& compiled = state.compiled();
  const RuleSet::Counter* const counter = compiled.rules.by_lineage(CounterKey::edition(movement.key));
  if (counter == nullptr) return;
  const CounterRule& rule = *counter->rule;
  amount = rule.still_counted(amount, order.at, state.now.get());
  if (amount == 0) return;
  const auto undone = [&](Cell cell) { return rule.cell_at(rule.clamp_level(rule.level(cell) - amount)); };
  const CounterAddress address = CounterKey::address(movement.key);
  if (rule.def().per_player) {
    const std::uint64_t key = CounterKey::of(rule.identity().edition, address);
    const PlayerRecord& player = state.players.view(order.player);
    if (player.known) state.players.set_counter(order.player, key, undone(player.counter(key)));
  } else {
    SharedCell& cell = compiled.counters->change(CompiledConfig::place_of(*counter, address));
    cell.set(undone(cell.get()));
  }
}

void count_refund(State& state, const LoggedLine& line, Money amount) {
  const ItemDef* const item = state.compiled().item(line.item);
  if (state.restoring || item == nullptr) return;
  // Money that goes back is a flow the other way, so that both totals only ever grow.
  for (Activity::Flow& flow : state.activity.flows) {
    if (flow.currency != item->currency) continue;
    (line.billing.side == Side::buy ? flow.paid : flow.taken) += static_cast<double>(amount);
  }
}

}  // namespace

Result<Receipt> Engine::refund(std::string_view id, std::optional<std::int64_t> units, const Reason& reason) {
  State& state = *state_;
  if (Result<void> checked = check_reason(reason); !checked) return checked.error();
  const std::string_view record = state.orders.find(order_key(id), now());
  if (record.empty() || OrderCodec::expiry_of(record) <= now())
    return refusal(Code::unknown_order, "no order has the id ", id, ", or it has expired");
  LoggedOrder order = state.orders.read(record);
  std::int64_t all = 0;
  for (const LoggedLine& line : order.lines) all += line.quantity;
  const std::int64_t wanted = units.value_or(all);
  if (wanted < 1 || wanted > all) {
    return refusal(Code::bad_quantity, "a refund of ", id, " can be of 1 to ", all, " units, not ", wanted);
  }
  if (wanted <= order.refunded_units) return Receipt{order.refund_total, order.refund_event, true};

  const bool is_forgotten = !state.players.view(order.player).known;
  if (!is_forgotten) state.checkpointer.touch(order.player, state.players.record(order.player));
  std::vector<EventRow> rows;
  Money total = 0;
  const Version::Change change(state.version);
  std::int64_t after = 0;  // units in later lines
  for (auto line = order.lines.rbegin(); line != order.lines.rend(); after += line->quantity, ++line) {
    const std::int64_t kept = line->quantity - std::clamp<std::int64_t>(wanted - after, 0, line->quantity);
    const std::int64_t had =
        line->quantity - std::clamp<std::int64_t>(order.refunded_units - after, 0, line->quantity);
    if (kept == had) continue;
    for (const Movement& movement : line->movements) {
      if (state.orders.resets.since(order.event, order.player, movement.key)) continue;
      take_back(state, order, movement,
                movement.by_first(static_cast<double>(had)) - movement.by_first(static_cast<double>(kept)));
    }
    const Money amount = line->cost_of_first(had) - line->cost_of_first(kept);
    total += amount;
    count_refund(state, *line, amount);
    rows.push_back({.type = EventType::refund,
                    .action = line->billing.side == Side::buy ? Action::buy : Action::sell,
                    .player = order.player,
                    .market = order.market,
                    .item = line->item,
                    .subject = static_cast<Id>(wanted),
                    .value = static_cast<double>(had - kept),
                    .amount = amount,
                    .order_id = is_forgotten ? stand_in_for(order.key) : std::string(id)});
  }
  if (order.group != 0 && total > 0) {
    add_influence(state, order.market, order.group, -order.influence_per_coin * static_cast<double>(total),
                  state.last_event + 1);
  }
  std::reverse(rows.begin(), rows.end());
  rows.front().reason = share_reason(reason);
  order.refunded_units = wanted;
  order.refund_total = total;
  order.refund_event = append_event(state, rows).event;
  state.orders.add(order);
  ++state.orders_since_tick;
  state.trail = Hash::of(state.trail, total);
  return Receipt{total, order.refund_event};
}

}  // namespace ducat::model
