// The price of one unit, which is what a game loop asks for. It is a header, so that a quote is one function.
#pragma once

#include "model/engine/first_unit.hpp"
#include "model/pricing/runs.hpp"

namespace ducat::model {

/// An Asker whose terms the compiler knows to be the defaults.
struct PlainAsker {
  PlayerId player;
  static constexpr MarketId market = 0;
  static constexpr double modifier = 1;
  static constexpr double quality = 1;
};

inline bool takes_terms(const CompiledConfig& /*compiled*/, const SidePlan& plan, PlainAsker /*asker*/) {
  return plan.traded_plainly;
}
inline bool takes_terms(const CompiledConfig& compiled, const SidePlan& plan, const Asker& asker) {
  return plan.traded && !asker.bound && compiled.allows_quality(asker.quality) &&
         compiled.allows_modifier(asker.modifier);
}

/// Negative if the general way must say, as it must of anything unusual, or if the writer was in the way.
/// Without `others`, that includes a plan that has them, and the rest need not pay for their registers.
template <Side side, bool others, class Who>
[[gnu::always_inline]] inline Money quick_total(const State& state, ItemId item, const Who& asker) noexcept {
  SeqlockRead read(state);
  const CompiledConfig& compiled = read.compiled();
  if (!compiled.plans.knows(item)) [[unlikely]]
    return -1;
  const MarketView& view = compiled.view(asker.market);
  // What may be far from the CPU is asked for at once, so that the waits overlap.
  __builtin_prefetch(view.items.likely_place(item) + sizeof(Block) - 1);
  const Listing& listing = compiled.plans.listing(side, item);
  __builtin_prefetch(&listing);
  Players::Seat seat{};
  if constexpr (others) {
    seat = state.players.seat(asker.player);
    __builtin_prefetch(seat.record);
    if (seat.sieve != nullptr)
      __builtin_prefetch(seat.sieve);  // a null one would cost a walk of the page tables
  }
  const Entry& entry = compiled.plans.entry(item);
  read.turn_to(entry);
  const Plan& plan = *view.plans[entry.sort];
  const SidePlan& rules = plan.sides[index_of(side)];
  if (!takes_terms(compiled, rules, asker)) [[unlikely]]
    return -1;
  if (const Controls* const controls = state.controls.get()) [[unlikely]] {
    if (controls->may_concern(item, entry.family)) return -1;
  }
  const Block& own = view.items[item];
  const Block& family = view.families[entry.family];
  RuleSum sum;
  if (rules.has_others) {
    if constexpr (!others) return -1;
    if (const StatTable* const stats = seat.record->stats.get()) __builtin_prefetch(stats);
    sum.effect = plain_effect(rules, own, family);
    const Subject subject{state.now.get(), seat.record, item, entry.family, view.market, side};
    const auto own_cell = [&](const CounterRef& ref) { return seat.counter(ref.key(subject)); };
    Effect steady;
    add_others(
        sum, steady, rules, subject, [&](const CounterRef& ref) { return ref.rule->log_of(own_cell(ref)); },
        [&](const CounterRef& ref) {
          return ref.rule->count(ref.per_player ? own_cell(ref) : read_cell(compiled, ref, subject));
        });
    if (sum.room < 1) return -1;
  } else {
    sum.effect = plain_effect(rules, own, family);
  }
  const PriceClamp finish{side,           listing.base,
                          listing.low,    listing.high,
                          asker.modifier, guard_level(side, listing, plan, own, state.now.get())};
  if (!read.whole()) [[unlikely]]
    return -1;
  const double amount = finish(finish.after_rules(sum.effect)) * asker.quality;
  if (!(amount > 0 && amount < compiled.usual_total)) [[unlikely]]
    return -1;
  return round_usual_amount(side, amount);
}

template <Side side, bool others>
[[gnu::always_inline]] inline Money Engine::plain_price(ItemId item, PlayerId player) const noexcept {
  return quick_total<side, others>(*state_, item, PlainAsker{player});
}

}  // namespace ducat::model
