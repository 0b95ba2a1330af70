#include "model/sight.hpp"

namespace ducat::model {
namespace {

[[gnu::noinline]] Count overlaid(const Book& book, const Term& term, const Subject& subject,
                                 const Overlay& overlay) {
  const auto found = overlay.find(term.key(subject));
  if (found == overlay.end()) return term.rule->count(read_cell(book, term, subject));
  return {found->second, term.rule->log_at(found->second)};
}

/// Reads the rules, and notes how each counter that prices will move.
void read_rules(Sight& sight, const Block& own, const Block& family, const Overlay* overlay) {
  const Book& book = *sight.book;
  const Subject& subject = sight.subject;
  const Side side = subject.side;
  const SidePlan& plan = sight.plan->sides[index_of(side)];
  Ramp* ramp = sight.ramps.data();
  sight.gauge_count = 0;
  const auto follow = [&](const Term& term, Cell cell, bool linear) {
    const CounterRule& rule = *term.rule;
    const Count count = overlay != nullptr ? overlaid(book, term, subject, *overlay) : rule.count(cell);
    const double step = book.step(rule, side, subject.item);
    if (linear) {
      *ramp++ = rule.ramp(count.level, step);
    } else if (rule.prices(side)) {
      sight.gauges[sight.gauge_count++] = {&rule, count.level, step};
    }
    return count;
  };
  sight.steady = plan.common->effect();
  Effect effect = sight.steady;
  each_plain_counter(plan, own, family,
                     [&](const Term& term, Cell cell) { effect.log += follow(term, cell, true).log; });
  sight.first = {effect};
  if (plan.has_others) {
    add_others(
        sight.first, sight.steady, plan, subject,
        [&](const Term& term) { return follow(term, read_cell(book, term, subject), true).log; },
        [&](const Term& term) {
          const bool linear = term.rule->prices(side) && term.rule->pricing() == CounterRule::Pricing::linear;
          return follow(term, read_cell(book, term, subject), linear);
        });
  }
  sight.ramp_count = static_cast<std::size_t>(ramp - sight.ramps.data());
}

void hold_at_pin(Sight& sight, double pin, bool bound) {
  const Side side = sight.subject.side;
  sight.pinned = true;
  sight.finish = {side, pin, pin, pin, bound ? sight.finish.modifier : 1, no_guard(side)};
  sight.steady = {};
  sight.ramp_count = 0;
  sight.gauge_count = 0;
}

[[gnu::noinline]] void obey(const Controls& controls, Sight& sight, bool bound) {
  const Subject& subject = sight.subject;
  if (!controls.may_concern(subject.item, subject.family)) return;
  sight.frozen = controls.frozen(subject.item, subject.family, subject.market);
  const double pin = controls.pinned(subject.item, subject.side, subject.market);
  if (pin >= 0) hold_at_pin(sight, pin, bound);
}

Code admit(const Book& book, const Subject& subject, const Plan& plan, Entry entry, double modifier,
           bool bound) {
  if (subject.market == 0) return Code::unknown_market;
  if (!book.allows_modifier(modifier) && !(bound && modifier >= 0 && modifier < infinity))
    return Code::bad_modifier;
  if (entry.sort == 0) return Code::unknown_item;
  return plan.sides[index_of(subject.side)].traded ? Code::ok : Code::not_traded;
}

}  // namespace

void look_in(const State& state, const Book& book, Entry entry, Side side, ItemId item, const Asker& asker,
             Sight& sight, const Overlay* overlay) {
  const bool bound = asker.bound && side == Side::buy;
  const Stall& stall = book.stall(asker.market);
  sight.book = &book;
  sight.entry = entry;
  sight.subject = {
      state.now.get(), &state.players.view(asker.player), item, entry.family, stall.market, side};
  sight.plan = stall.plans[entry.sort];
  sight.refusal = admit(book, sight.subject, *sight.plan, entry, asker.modifier, bound);
  if (sight.refusal != Code::ok) return;
  const Block& own = stall.items[item];
  read_rules(sight, own, stall.families[entry.family], overlay);
  const Listing& listing = book.plans.listing(side, item);
  const double guard =
      bound ? no_guard(side) : guard_level(side, listing, *sight.plan, own, sight.subject.now);
  sight.finish = {side, listing.base, listing.low, listing.high, asker.modifier, guard};
  sight.frozen = false;
  sight.pinned = false;
  if (const Controls* const controls = state.controls.get()) obey(*controls, sight, bound);
}

[[gnu::flatten, gnu::noinline]] void look(const State& state, Side side, ItemId item, const Asker& asker,
                                          Sight& sight) {
  state.book().prefetch(side, item, asker.market);
  read_consistently(state, item, [&](const Book& book, Entry entry) {
    look_in(state, book, entry, side, item, asker, sight);
  });
}

[[gnu::noinline]] void overlay_line(const Sight& sight, std::int64_t quantity, Overlay& overlay) {
  const Subject& subject = sight.subject;
  for (const Term& term : sight.plan->counters) {
    const double step = sight.book->step(*term.rule, subject.side, subject.item);
    const double level = overlaid(*sight.book, term, subject, overlay).level;
    overlay[term.key(subject)] = term.rule->hold(level + static_cast<double>(quantity) * step);
  }
}

}  // namespace ducat::model
