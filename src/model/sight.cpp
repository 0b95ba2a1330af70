#include "model/sight.hpp"

namespace ducat::model {
namespace {

std::uint64_t key_of(const Term& term, const Subject& subject) {
  return CounterKey::of(term.rule->identity().edition, term.spot(subject));
}

double overlaid_level(const Book& book, const Term& term, const Subject& subject, const Overlay& overlay) {
  const auto found = overlay.find(key_of(term, subject));
  return found != overlay.end() ? found->second : term.rule->level(read_cell(book, term, subject));
}

/// Reads the rules, and notes how each counter that prices will move.
void read_rules(Sight& sight, const Overlay* overlay) {
  const Book& book = *sight.book;
  const Subject& subject = sight.subject;
  const SidePlan& plan = sight.plan->sides[index_of(subject.side)];
  sight.ramp_count = 0;
  sight.gauge_count = 0;
  const auto follow = [&](const Term& term) {
    const CounterRule& rule = *term.rule;
    const double level = overlay != nullptr ? overlaid_level(book, term, subject, *overlay)
                                            : rule.level(read_cell(book, term, subject));
    if (!rule.prices(subject.side)) return level;
    const double step = rule.step(subject.side, rule.weighs() ? book.worth(subject.item) : 0);
    if (rule.pricing() == CounterRule::Pricing::linear) {
      sight.ramps[sight.ramp_count++] = rule.ramp(level, step);
    } else {
      sight.gauges[sight.gauge_count++] = {&rule, level, step};
    }
    return level;
  };
  sight.steady = {};
  for (const Rule* const rule : plan.common) sight.steady += rule->common_effect();
  sight.first = {plain_effect(plan, follow, follow)};
  add_others(sight.first, sight.steady, plan, subject, follow);
}

void hold_at_pin(Sight& sight, double pin, bool bound) {
  const Side side = sight.subject.side;
  sight.pinned = true;
  sight.finish = {side, pin, pin, pin, bound ? sight.finish.modifier : 1, no_guard(side)};
  sight.steady = {};
  sight.ramp_count = 0;
  sight.gauge_count = 0;
}

}  // namespace

Code admit(const Book& book, Side side, ItemId item, MarketId resolved_market) {
  const Listing& listing = book.plans.listing(side, item);
  if (listing.sort == 0) return Code::unknown_item;
  return listing.base >= 0 && book.plans.plan(resolved_market, listing).listed ? Code::ok : Code::not_traded;
}

bool modifier_allowed(const Book& book, double modifier, bool bound) {
  return bound ? modifier >= 0 && modifier < infinity
               : modifier >= book.min_modifier && modifier <= book.max_modifier;
}

void look_in(const State& state, const Book& book, const Listing& listing, Side side, ItemId item,
             const Asker& asker, Sight& sight, const Overlay* overlay) {
  const bool bound = asker.bound && side == Side::buy;
  const MarketId market = book.plans.resolve(asker.market);
  sight.book = &book;
  sight.subject = {state.now.get(), &state.players.view(asker.player), item, listing.family, market, side};
  sight.refusal = market == 0                                      ? Code::unknown_market
                  : !modifier_allowed(book, asker.modifier, bound) ? Code::bad_modifier
                                                                   : admit(book, side, item, market);
  if (sight.refusal != Code::ok) return;
  sight.plan = &book.plans.plan(market, listing);
  read_rules(sight, overlay);
  const Block& block = book.shelves.view({item, static_cast<std::uint16_t>(market), Scope::item});
  const double guard =
      bound ? no_guard(side) : guard_level(side, listing, *sight.plan, block, sight.subject.now);
  sight.finish = {side, listing.base, listing.low, listing.high, asker.modifier, guard};
  sight.frozen = false;
  sight.pinned = false;
  const Controls* const controls = state.controls.get();
  if (controls == nullptr || !controls->may_concern(item, listing.family)) return;
  sight.frozen = controls->frozen(item, listing.family, market);
  if (const double pin = controls->pinned(item, side, market); pin >= 0) hold_at_pin(sight, pin, bound);
}

void look(const State& state, Side side, ItemId item, const Asker& asker, Sight& sight,
          const Overlay* overlay) {
  read_consistently(state, side, item, [&](const Book& book, const Listing& listing) {
    look_in(state, book, listing, side, item, asker, sight, overlay);
  });
}

void overlay_line(const Sight& sight, std::int64_t quantity, Overlay& overlay) {
  const Subject& subject = sight.subject;
  for (const Term& term : sight.plan->counters) {
    const double step = term.rule->step(subject.side, sight.book->worth(subject.item));
    const double level = overlaid_level(*sight.book, term, subject, overlay);
    overlay[key_of(term, subject)] = term.rule->hold(level + static_cast<double>(quantity) * step);
  }
}

}  // namespace ducat::model
