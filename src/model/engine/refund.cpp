// Undoing an order, or its last units.
#include <algorithm>

#include "model/base/hash.hpp"
#include "model/base/text.hpp"
#include "model/engine/changes.hpp"

namespace ducat::model {
namespace {

void take_back(State& state, const OrderBody& order, const Movement& movement, double amount) {
  CompiledConfig& compiled = state.compiled();
  const CounterRule* const rule = compiled.counter_of_lineage(CounterKey::edition(movement.key));
  if (rule == nullptr) return;
  amount = rule->still_counted(amount, order.at, state.now.get());
  if (amount == 0) return;
  const auto undone = [&](Cell cell) { return rule->cell_at(rule->clamp_level(rule->level(cell) - amount)); };
  const CounterAddress address = CounterKey::address(movement.key);
  const std::uint64_t key = CounterKey::of(rule->identity().edition, address);
  if (rule->def().per_player) {
    const PlayerRecord& player = state.players.view(order.player);
    if (player.known) state.players.set_counter(order.player, key, undone(player.counter(key)));
  } else if (const std::optional<std::size_t> slot = compiled.slot(*rule, address)) {
    Block& block = compiled.block(address);
    state.checkpointer.touch(block);
    block.cell(*slot).set(undone(block.read(*slot)));
  } else if (const auto dormant = compiled.dormant.cells.find(key); dormant != compiled.dormant.cells.end()) {
    dormant->second.cell = undone(dormant->second.cell);
    compiled.dormant.changed = true;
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
  LoggedOrder* const logged = state.orders.find(order_key(id), now());
  if (logged == nullptr || logged->expires <= now())
    return refusal(Code::unknown_order, "no order has the id ", id, ", or it has expired");
  const OrderBody order = OrderBody::unpack(logged->body);
  std::int64_t all = 0;
  for (const LoggedLine& line : order.lines) all += line.quantity;
  const std::int64_t wanted = units.value_or(all);
  if (wanted < 1 || wanted > all) {
    return refusal(Code::bad_quantity, "a refund of ", id, " can be of 1 to ", all, " units, not ", wanted);
  }
  if (wanted <= logged->refunded_units) return Receipt{logged->refund_total, logged->refund_event, true};

  state.checkpointer.touch(*logged);
  const bool is_forgotten = !state.players.view(order.player).known;
  if (!is_forgotten) state.checkpointer.touch(order.player, state.players.record(order.player));
  std::vector<EventRow> rows;
  Money total = 0;
  const Version::Change change(state.version);
  std::int64_t after = 0;  // units in later lines
  for (auto line = order.lines.rbegin(); line != order.lines.rend(); after += line->quantity, ++line) {
    const std::int64_t kept = line->quantity - std::clamp<std::int64_t>(wanted - after, 0, line->quantity);
    const std::int64_t had =
        line->quantity - std::clamp<std::int64_t>(logged->refunded_units - after, 0, line->quantity);
    if (kept == had) continue;
    for (const Movement& movement : line->movements) {
      if (state.orders.resets.since(logged->event, order.player, movement.key)) continue;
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
                    .order_id = is_forgotten ? stand_in_for(logged->key) : std::string(id)});
  }
  if (order.group != 0 && total > 0) {
    add_influence(state, order.market, order.group, -order.influence_per_coin * static_cast<double>(total),
                  state.last_event + 1);
  }
  std::reverse(rows.begin(), rows.end());
  rows.front().reason = share_reason(reason);
  logged->refunded_units = wanted;
  logged->refund_total = total;
  logged->refund_event = append_event(state, rows).event;
  state.trail = Hash::of(state.trail, total);
  return Receipt{total, logged->refund_event};
}

}  // namespace ducat::model
