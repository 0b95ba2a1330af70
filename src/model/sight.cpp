#include "model/sight.hpp"

namespace ducat::model {
namespace {

std::uint64_t key_of(const Term& term, const Subject& subject) {
  return CounterKey::of(term.rule->identity().edition, term.spot(subject));
}

[[gnu::noinline]] Count overlaid(const Book& book, const Term& term, const Subject& subject,
                                 const Overlay& overlay) {
  const auto found = overlay.find(key_of(term, subject));
  if (found == overlay.end()) return count_of(*term.rule, read_cell(book, term, subject));
  return {found->second, term.rule->log_at(found->second)};
}

/// Reads the rules, and notes how each counter that prices will move.
void read_rules(Sight& sight, const Block& own, const Block& family, const Overlay* overlay) {
  const Book& book = *sight.book;
  const Subject subject = sight.subject;
  const SidePlan& plan = sight.plan->sides[index_of(subject.side)];
  std::size_t ramps = 0;
  std::size_t gauges = 0;
  const auto follow = [&](const Term& term, Cell cell, bool linear) {
    const CounterRule& rule = *term.rule;
    const Count count = overlay != nullptr ? overlaid(book, term, subject, *overlay) : count_of(rule, cell);
    const double step = rule.step(subject.side, rule.weighs() ? book.worth(subject.item) : 0);
    if (linear) {
      sight.ramps[ramps++] = rule.ramp(count.level, step);
    } else if (rule.prices(subject.side)) {
      sight.gauges[gauges++] = {&rule, count.level, step};
    }
    return count;
  };
  Effect steady = plan.common->effect();
  Verdict first{steady};
  add_plain_counters(
      first.effect.log, plan, [&](const Term& term) { return follow(term, own.read(term.slot), true).log; },
      [&](const Term& term) { return follow(term, family.read(term.slot), true).log; });
  if (plan.has_others) {
    add_others(first, steady, plan, subject, [&](const Term& term) {
      const bool linear =
          term.rule->prices(subject.side) && term.rule->pricing() == CounterRule::Pricing::linear;
      return follow(term, read_cell(book, term, subject), linear);
    });
  }
  sight.steady = steady;
  sight.first = first;
  sight.ramp_count = ramps;
  sight.gauge_count = gauges;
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
  const bool traded = plan.listed && book.plans.listing(subject.side, subject.item).base >= 0;
  return traded ? Code::ok : Code::not_traded;
}

}  // namespace

void look_in(const State& state, const Book& book, Entry entry, Side side, ItemId item, const Asker& asker,
             Sight& sight, const Overlay* overlay) {
  const bool bound = asker.bound && side == Side::buy;
  const Stall& stall = book.stall(asker.market);
  sight.book = &book;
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
                                          Sight& sight, const Overlay* overlay) {
  read_consistently(state, item, [&](const Book& book, Entry entry) {
    look_in(state, book, entry, side, item, asker, sight, overlay);
  });
}

[[gnu::noinline]] void overlay_line(const Sight& sight, std::int64_t quantity, Overlay& overlay) {
  const Subject& subject = sight.subject;
  for (const Term& term : sight.plan->counters) {
    const double step = term.rule->step(subject.side, sight.book->worth(subject.item));
    const double level = overlaid(*sight.book, term, subject, overlay).level;
    overlay[key_of(term, subject)] = term.rule->hold(level + static_cast<double>(quantity) * step);
  }
}

}  // namespace ducat::model
