// What the passing of time does. It costs what falls due, and gives the same state in steps of any size.
#include <algorithm>

#include "model/base/prefetch.hpp"
#include "model/engine/changes.hpp"
#include "model/engine/money.hpp"
#include "model/engine/wares.hpp"

namespace ducat::model {
namespace {

/// Moves the players whose timers are at that instant, and returns how many timers there were.
std::size_t fire_timers(State& state, Time instant) {
  CompiledConfig& compiled = state.compiled();
  Census& census = compiled.census;
  std::size_t fired = 0;
  bool changed = false;
  for (; census.timers().next() == instant; ++fired) {
    const PlayerId id = census.timers().pop();
    PlayerRecord& player = state.players.record(id);
    if (player.due != instant) continue;
    player.due = never;
    const std::uint64_t before = census.segments_of(player, instant - 1);
    if (census.segments_of(player, instant) == before) {
      census.schedule(id, player, instant);
      continue;
    }
    if (!std::exchange(changed, true)) {
      for (Rule* const rule : compiled.watchers) rule->pass(instant - 1);
    }
    census.count_player(player, before, -1);
    census.enrol(id, player, instant);
  }
  if (changed) {
    for (Rule* const rule : compiled.watchers) rule->observe(instant);
  }
  return fired;
}

/// Frees what no price depends on any more: all players' counters are looked at about once a day, and as fast
/// as new ones are made if ticks are far apart.
void tidy(State& state, Span elapsed) {
  constexpr std::size_t per_tick = 256;
  // With the time that has passed, so that ticks which are far apart give the memory back as soon.
  const auto budget = per_tick + std::exchange(state.orders_since_tick, 0) +
                      static_cast<std::size_t>(std::min(elapsed, 16 * second));
  state.orders.drop_expired(state.now.get(), budget, state.checkpointer.unwritten_log());
  Players& players = state.players;
  const auto holders = static_cast<double>(players.counter_holders().size());
  state.sweep_credit = std::min(state.sweep_credit + holders * static_cast<double>(elapsed) / day, holders);
  if (state.sweep_credit < 1) return;
  const auto made = static_cast<std::size_t>(
      std::max<std::int64_t>(players.counter_count() - state.counters_after_sweep, 0));
  const std::size_t turn = std::min(static_cast<std::size_t>(state.sweep_credit), per_tick + made);
  const CompiledConfig& compiled = state.compiled();
  const auto matters = [&compiled](std::uint64_t key, Cell cell) {
    const RuleSet::Counter* const counter = compiled.rules.by_edition(CounterKey::edition(key));
    return counter != nullptr && cell.stamp != 0 && !counter->rule->spent(cell);
  };
  state.sweep_credit -= static_cast<double>(players.sweep(
      turn, matters, [&state](PlayerId id) { state.checkpointer.touch(id, state.players.record(id)); }));
  state.counters_after_sweep = players.counter_count();
}

}  // namespace

void Engine::advance(Time to) { advance_some(to, std::numeric_limits<std::size_t>::max()); }

bool Engine::advance_some(Time to, std::size_t budget) {
  State& state = *state_;
  const Time from = now();
  to = std::min(to, limits::latest);
  if (to <= from) return true;
  CompiledConfig& compiled = state.compiled();
  Time reached = to;
  if (compiled.census.timers().next() <= to)
    compiled.census.timers().foresee(to, [&state](PlayerId id) { prefetch_line(&state.players.view(id)); });
  for (std::size_t fired = 0; compiled.census.timers().next() <= to;) {
    const Time instant = compiled.census.timers().next();
    fired += fire_timers(state, instant);
    if (fired < budget) continue;
    reached = std::min(to, compiled.census.timers().next() - 1);
    break;
  }
  sample_prices(state, reached);
  end_hour(state, reached);
  compiled.rules.pass(reached);
  {
    const Version::Change change(state.version);
    state.now.set(reached);
    compiled.publish(reached);
  }
  state.flows.drop_old(reached, state.mode.journal);
  tidy(state, reached - from);
  return reached == to;
}

}  // namespace ducat::model
