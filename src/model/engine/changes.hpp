// The steps that events of several kinds share. Whoever calls one that readers could notice holds a Version.
#pragma once

#include "model/engine/state.hpp"

namespace ducat::model {

/// Lets the rules see that players or reported counts have changed.
void republish(State& state);

/// Makes the player known, and keeps the census right around `change`.
template <class Change>
void change_player(State& state, PlayerId id, PlayerRecord& player, const Change& change) {
  Census& census = state.compiled().census;
  state.checkpointer.touch(id, player);
  if (player.known) {
    census.withdraw(player);
  } else if (state.journaling()) {
    state.pending.names.push_back({Kind::player, id, std::string(state.names[Kind::player].name(id))});
  }
  player.known = true;
  change();
  census.enrol(id, player, state.now.get());
  republish(state);
}

[[gnu::noinline]] void add_influence(State& state, MarketId market, GroupId group, double points,
                                     EventNumber event);

/// Of a player or an account.
void add_to_own_counter(State& state, PlayerId id, const CounterRule& rule, std::uint64_t key, double amount);
/// What a trade of that many units does to a vendor's stock. A negative number undoes one.
[[gnu::noinline]] void move_stock(State& state, VendorId vendor, Id key, Side side, std::int64_t units);

/// That the line was traded in.
std::string_view currency_of(const State& state, const LoggedOrder& order, const LoggedLine& line);
/// Counts a cost among the shops' flows, unless it is an item. A positive amount comes to players.
void count_cost(State& state, std::string_view name, Money amount);

/// Journals a name, unless the journal has it. One that no event uses is never stored.
void journal_name(State& state, Kind kind, Id id);

/// Numbers the rows as the next event, links them to their player's last, and journals them.
Receipt append_event(State& state, std::span<EventRow> rows);

/// Null for a reason that says nothing.
std::shared_ptr<const Reason> share_reason(const Reason& reason);
Result<void> check_reason(const Reason& reason);
Result<void> check_name(Kind kind, std::string_view name);
/// The number must be of a name that is in use.
[[gnu::noinline]] Result<void> check_id(const State& state, Kind kind, Id id);

/// A side that is not given stays where it is, except that the shop never pays more than it charges.
void add_pin_rows(const State& state, ItemId item, const Command& command, MarketId target,
                  std::vector<EventRow>& rows);
/// Carries out a pin, unpin, freeze, thaw or reset whose ids have been checked.
Result<void> steer(State& state, std::span<const EventRow> rows);
/// Makes a new compiled config for the same config, in which those rules start afresh.
Result<void> restart_rules(State& state, const std::function<bool(const Rule&)>& restarted);
/// A config event as the journal has it.
Result<void> restore_config(State& state, const ConfigRow& stored, const EventRow& row);
/// Counts the known players into a compiled config that has none yet, and sets their timers.
void enrol_everyone(State& state, CompiledConfig& compiled);
/// Makes it the compiled config that readers see.
void install(State& state, std::shared_ptr<CompiledConfig> compiled);

/// Returns whether more are waiting.
bool report_quota_periods(State& state, std::size_t budget);

/// The items of the file that lie within reach.
std::vector<ItemId> items_within(const CompiledConfig& compiled, Reach reach);

/// An order as the journal has it.
struct StoredOrder {
  std::span<const TradeRow> rows;
  std::int64_t contents = 0;
  bool repriced = false;  ///< set if it would cost something else today
};
Result<void> restore_order(State& state, const Order& order, StoredOrder& stored);

}  // namespace ducat::model
