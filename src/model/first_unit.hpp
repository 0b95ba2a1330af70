// One unit's price. Quotes, shop lists and orders all come through here, so they agree to the last bit.
#pragma once

#include "model/state.hpp"

namespace ducat::model {

/// What the rules say about the next unit.
struct Verdict {
  Effect effect;
  double room = infinity;  ///< how many units the limits allow
  const CounterRule* tightest = nullptr;
};

inline Cell read_cell(const Book& book, const Term& term, const Subject& subject) {
  const Spot spot = term.spot(subject);
  if (term.per_player) return subject.player->counter(CounterKey::of(term.rule->identity().edition, spot));
  return book.shelves.view(spot).read(term.slot);
}

/// The rules that act always and for everyone. Each functor gives a term's level.
template <class AtItem, class AtFamily>
[[gnu::always_inline]] inline Effect plain_effect(const SidePlan& plan, const AtItem& at_item,
                                                  const AtFamily& at_family) {
  Effect sum;
  for (const Rule* const rule : plan.common) sum += rule->common_effect();
  for (const Term& term : plan.at_family) sum.log += term.rule->log_at(at_family(term));
  for (const Term& term : plan.at_item) sum.log += term.rule->log_at(at_item(term));
  return sum;
}

/// Adds the rest. `steady` gains the effects that no trade moves.
template <class LevelOf>
[[gnu::always_inline]] inline void add_others(Verdict& verdict, Effect& steady, const SidePlan& plan,
                                              const Subject& subject, const LevelOf& level_of) {
  for (const Term& term : plan.other_counters) {
    const CounterRule& rule = *term.rule;
    if (!rule.acts_for(subject)) continue;
    const double level = level_of(term);
    if (rule.prices(subject.side)) {
      verdict.effect +=
          rule.pricing() == CounterRule::Pricing::linear ? Effect{rule.log_at(level)} : rule.effect_at(level);
    }
    if (!rule.limits(subject.side)) continue;
    if (const double room = rule.room(level, subject.side); room < verdict.room) {
      verdict.room = room;
      verdict.tightest = &rule;
    }
  }
  for (const Rule* const rule : plan.other_rules) {
    if (!rule->acts_for(subject)) continue;
    const Effect effect = rule->effect(subject);
    verdict.effect += effect;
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
struct Finish {
  Side side;
  double base;
  double low;
  double high;
  double modifier;
  double guard;

  double after_rules(Effect effect) const { return base * math::exp(effect.log) + effect.add; }
  double bounded(double raw) const { return math::clamp(raw, low, high); }
  double guarded(double price) const {
    return side == Side::buy ? math::at_least(price, guard) : math::at_most(price, guard);
  }
  double operator()(double raw) const { return guarded(bounded(raw) * modifier); }
  Money least_total() const { return side == Side::buy && base > 0 && modifier > 0 ? 1 : 0; }
};

/// Runs `read` until it has seen one whole state of the item's family. It may be handed a torn one first.
template <class Read>
[[gnu::always_inline]] inline void read_consistently(const State& state, Side side, ItemId item,
                                                     const Read& read) {
  for (unsigned attempt = 0;; wait_for_writer(attempt++)) {
    const std::uint64_t version = state.version.get();
    const Book& book = state.book();
    const Listing& listing = book.plans.listing(side, item);
    const Version& stripe = state.stripes[State::stripe_of(item, listing.family)];
    const std::uint64_t stripe_version = stripe.get();
    read(book, listing);
    if ((((version | stripe_version) & 1) | (stripe.get() ^ stripe_version) |
         (state.version.get() ^ version)) == 0) [[likely]] {
      return;
    }
  }
}

}  // namespace ducat::model
