// One unit's price. Quotes, shop lists and orders all come through here, so they agree to the last bit.
#pragma once

#include "model/engine/state.hpp"
#include "model/pricing/log_line.hpp"

namespace ducat::model {

/// What the rules say about the next unit.
struct RuleSum {
  Effect effect;
  double room = infinity;  ///< how many units the limits allow
  const CounterRule* tightest = nullptr;
};

inline Cell read_cell(const CompiledConfig& compiled, const CounterRef& ref, const Subject& subject) {
  if (ref.per_player) return subject.player->counter(ref.key(subject));
  return compiled.counters.view(ref.address(subject)).read(ref.slot);
}

/// Calls `visit(term, cell)` for the shared counters that act always and for everyone.
template <class Visit>
[[gnu::always_inline]] inline void each_plain_counter(const SidePlan& plan, const Block& own,
                                                      const Block& family, const Visit& visit) {
  for (const CounterRef& ref : plan.at_family) visit(ref, family.read(ref.slot));
  for (const CounterRef& ref : plan.at_item) visit(ref, own.read(ref.slot));
}

[[gnu::always_inline]] inline Effect plain_effect(const SidePlan& plan, const Block& own,
                                                  const Block& family) {
  Effect effect = plan.common->effect();
  for (const CounterRef& ref : plan.at_family) effect.log += ref.rule->log_of(family.read(ref.slot));
  for (const CounterRef& ref : plan.at_item) effect.log += ref.rule->log_of(own.read(ref.slot));
  return effect;
}

/// Adds the rest. `steady` gains the effects that no trade moves.
template <class AtPlayer, class CountOf>
[[gnu::always_inline]] inline void add_others(RuleSum& sum, Effect& steady, const SidePlan& plan,
                                              const Subject& subject, const AtPlayer& at_player,
                                              const CountOf& counted) {
  for (const CounterRef& ref : plan.at_player) sum.effect.log += at_player(ref);
  for (const CounterRef& ref : plan.other_counters) {
    const CounterRule& rule = *ref.rule;
    if (!rule.acts_for(subject)) continue;
    const Count count = counted(ref);
    if (rule.prices(subject.side)) {
      sum.effect +=
          rule.pricing() == CounterRule::Pricing::linear ? Effect{count.log} : rule.effect_at(count.level);
    }
    if (!rule.limits(subject.side)) continue;
    if (const double room = rule.room(count.level, subject.side); room < sum.room) {
      sum.room = room;
      sum.tightest = &rule;
    }
  }
  for (const Rule* const rule : plan.other_rules) {
    if (!rule->acts_for(subject)) continue;
    const Effect effect = rule->effect(subject);
    sum.effect += effect;
    steady += effect;
  }
}

/// The least that the guard lets a buyer pay, or the most that it lets a seller get.
inline double guard_level(Side side, const Listing& listing, const Plan& plan, const Block& block, Time now) {
  const Mark& mark = block.marks[index_of(opposite(side))];
  return side == Side::buy ? math::at_least(mark.at(now, plan.window, 0), listing.par)
                           : math::at_most(mark.at(now, plan.window, infinity), listing.par);
}

constexpr double no_guard(Side side) { return side == Side::buy ? 0 : infinity; }

/// The steps from the rules' effect to the price before quality.
struct PriceClamp {
  Side side;
  double base;
  double low;
  double high;
  double modifier;
  double guard;

  [[gnu::always_inline]] double after_rules(Effect effect) const {
    return math::times_exp(base, effect.log) + effect.add;
  }
  double clamp_log(double raw) const { return math::clamp(raw, low, high); }
  double guarded(double price) const {
    return side == Side::buy ? math::at_least(price, guard) : math::at_most(price, guard);
  }
  double operator()(double raw) const { return guarded(clamp_log(raw) * modifier); }
  LineBounds bounds(double add) const {
    return {base, add, modifier, guarded(math::at_most(low, high) * modifier), guarded(high * modifier)};
  }
  Money least_total() const { return side == Side::buy && base > 0 && modifier > 0 ? 1 : 0; }
};

/// A reader's look at one item's family. What it read in between is good only if `whole` says so afterwards.
class SeqlockRead {
 public:
  explicit SeqlockRead(const State& state)
      : state_(state), version_(state.version.settled()), compiled_(state.compiled()) {}

  const CompiledConfig& compiled() const { return compiled_; }
  /// Call it once, before any counter is read.
  void turn_to(const Entry& entry) {
    stripe_ = &state_.stripes[entry.stripe];
    stripe_version_ = stripe_->settled();
  }
  bool whole() const { return stripe_->get() == stripe_version_ && state_.version.get() == version_; }

 private:
  const State& state_;
  std::uint64_t version_;
  const CompiledConfig& compiled_;
  const Version* stripe_ = nullptr;
  std::uint64_t stripe_version_ = 0;
};

/// Runs `work` until it has seen one whole state. It may be handed a torn one first.
template <class Read>
void read_consistently(const State& state, ItemId item, const Read& work) {
  for (unsigned attempt = 0;; wait_for_writer(attempt++)) {
    SeqlockRead read(state);
    const Entry& entry = read.compiled().plans.entry(item);
    read.turn_to(entry);
    work(read.compiled(), entry);
    if (read.whole()) [[likely]]
      return;
  }
}

}  // namespace ducat::model
