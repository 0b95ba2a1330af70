// What every accepted order does, whichever way it was priced.
#pragma once

#include <algorithm>

#include "model/base/hash.hpp"
#include "model/engine/state.hpp"

namespace ducat::model {

/// An everyday order by the shortest way. False, with nothing changed, if the general way must take it.
bool trade_quickly(State& state, const Order& order, Receipt& receipt);

inline Block& changing_block(State& state, CounterAddress address) {
  Block& block = state.compiled().block(address);
  state.checkpointer.touch(block);
  return block;
}

/// Call before a trade moves a shared cell.
inline void mind_tally(State& state, const CounterRef& ref, const Block& block, Cell cell) {
  if (ref.rule->is_tally())
    static_cast<SalesTally*>(ref.rule)->moving(block.address, cell, state.pending.quota_periods);
}

[[gnu::noinline]] inline std::int32_t journal_details(Batch& batch, const Order& order, double quality,
                                                      std::int64_t contents) {
  batch.set_id(batch.details.emplace_back(TradeDetails{order.terms, quality, 0, 0, contents}), order.id);
  return static_cast<std::int32_t>(batch.details.size() - 1);
}

inline void count_line(Activity& activity, ItemId item, bool guarded, bool at_bound) {
  constexpr std::size_t most_at_bound = 64;
  activity.guarded_lines += guarded ? 1 : 0;
  std::vector<ItemId>& items = activity.at_bound;
  if (at_bound && items.size() < most_at_bound && std::find(items.begin(), items.end(), item) == items.end())
    items.push_back(item);
}

inline void count_order(State& state, const Plan& plan, Side side, Money total) {
  Activity::Flow& flow = state.activity.flows[state.flow_of_currency[plan.currency]];
  (side == Side::buy ? flow.taken : flow.paid) += static_cast<double>(total);
  ++state.activity.orders;
}

inline Receipt conclude(State& state, PlayerRecord& player, Money total) {
  player.last_event = ++state.last_event;
  state.trail = Hash::of(state.trail + static_cast<std::uint64_t>(total));
  return {total, state.last_event};
}

}  // namespace ducat::model
