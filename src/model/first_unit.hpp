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

/// A counter, as a price needs it.
struct Count {
  double level;
  double log;  ///< if the rule's pricing is linear
};

inline Count count_of(const CounterRule& rule, Cell cell) { return {rule.level(cell), rule.log_of(cell)}; }

/// Adds the counters that act always and for everyone. Each functor gives a term's logarithm.
template <class AtItem, class AtFamily>
void add_plain_counters(double& log, const SidePlan& plan, const AtItem& at_item, const AtFamily& at_family) {
  for (const Term& term : plan.at_family) log += at_family(term);
  for (const Term& term : plan.at_item) log += at_item(term);
}

/// Adds the rest. `steady` gains the effects that no trade moves.
template <class CountOf>
void add_others(Verdict& verdict, Effect& steady, const SidePlan& plan, const Subject& subject,
                const CountOf& counted) {
  for (const Rule* const rule : plan.other_rules) {
    if (!rule->acts_for(subject)) continue;
    const Effect effect = rule->effect(subject);
    verdict.effect += effect;
    steady += effect;
  }
  for (const Term& term : plan.other_counters) {
    const CounterRule& rule = *term.rule;
    if (!rule.acts_for(subject)) continue;
    const Count count = counted(term);
    if (rule.prices(subject.side)) {
      verdict.effect +=
          rule.pricing() == CounterRule::Pricing::linear ? Effect{count.log} : rule.effect_at(count.level);
    }
    if (!rule.limits(subject.side)) continue;
    if (const double room = rule.room(count.level, subject.side); room < verdict.room) {
      verdict.room = room;
      verdict.tightest = &rule;
    }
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

  double after_rules(Effect effect) const { return math::times_exp(base, effect.log) + effect.add; }
  double bounded(double raw) const { return math::clamp(raw, low, high); }
  double guarded(double price) const {
    return side == Side::buy ? math::at_least(price, guard) : math::at_most(price, guard);
  }
  double operator()(double raw) const { return guarded(bounded(raw) * modifier); }
  Money least_total() const { return side == Side::buy && base > 0 && modifier > 0 ? 1 : 0; }
};

/// A reader's look at one item's family. What it read in between is good only if `whole` says so afterwards.
class Glance {
 public:
  Glance(const State& state, ItemId item)
      : state_(state),
        version_(state.version.get()),
        book_(state.book()),
        entry_(book_.plans.entry(item)),
        stripe_(state.stripes[State::stripe_of(item, entry_.family)]),
        stripe_version_(stripe_.get()) {}

  const Book& book() const { return book_; }
  Entry entry() const { return entry_; }
  bool whole() const {
    return (((version_ | stripe_version_) & 1) | (stripe_.get() ^ stripe_version_) |
            (state_.version.get() ^ version_)) == 0;
  }

 private:
  const State& state_;
  std::uint64_t version_;
  const Book& book_;
  Entry entry_;
  const Version& stripe_;
  std::uint64_t stripe_version_;
};

/// Runs `read` until it has seen one whole state. It may be handed a torn one first.
template <class Read>
void read_consistently(const State& state, ItemId item, const Read& read) {
  for (unsigned attempt = 0;; wait_for_writer(attempt++)) {
    const Glance glance(state, item);
    read(glance.book(), glance.entry());
    if (glance.whole()) [[likely]]
      return;
  }
}

}  // namespace ducat::model
