// One unit's price, step by step.
#include <algorithm>

#include "model/orders.hpp"
#include "model/text.hpp"

namespace ducat::model {
namespace {

std::optional<RuleEffect> effect_of(const Rule& rule, const Sight& sight) {
  const Subject& subject = sight.subject;
  const RuleDef& def = rule.def();
  const std::vector<Term>& counters = sight.plan->counters;
  const auto term = std::find_if(counters.begin(), counters.end(),
                                 [&rule](const Term& each) { return each.rule == &rule; });
  const bool counts = term != counters.end();
  if (!includes(def.side, subject.side) && !(counts && term->rule->limits(subject.side))) return std::nullopt;

  Effect effect;
  Reading reading;
  if (counts) {
    const double level = term->rule->level(read_cell(*sight.book, *term, subject));
    if (term->rule->prices(subject.side)) effect = term->rule->effect_at(level);
    reading = term->rule->read_level(level);
  } else {
    effect = rule.effect(subject);
    reading = rule.read(subject);
  }
  RuleEffect shown{
      .rule = def.name, .type = name_of(def.type), .acts = rule.acts_for(subject), .signal = reading.signal};
  if (!shown.acts) {
    shown.reason = rule.scheduled() ? text("only for players in the segment ", def.for_segment)
                                    : "not in force at this time";
    return shown;
  }
  shown.multiplier = math::exp(effect.log);
  shown.addition = effect.add;
  shown.at_bound = effect.log != 0 && rule.rests_on_bound(effect.log);
  shown.reason = std::move(reading.reason);
  return shown;
}

}  // namespace

Result<Explanation> Engine::explain(Side side, ItemId item, const Asker& asker) const {
  if (!state_->book().allows_quality(asker.quality)) return quality_fault(state_->book(), asker.quality);
  Sight sight;
  look(*state_, side, item, asker, sight);
  if (sight.refusal != Code::ok) return refusal_of(sight, asker.modifier);
  const Book& book = *sight.book;
  const Listing& listing = book.plans.listing(side, item);
  const MarketId market = sight.subject.market;
  Explanation told{.item = book.item(item)->name,
                   .market = book.market(market)->name,
                   .currency = book.item(item)->currency,
                   .side = side,
                   .base = listing.base,
                   .modifier = sight.finish.modifier,
                   .after_guard = math::at_most(sight.first_price(), 1e300),
                   .quality = asker.quality};
  for (const Rule* const rule : sight.plan->rules) {
    if (std::optional<RuleEffect> effect = effect_of(*rule, sight)) told.rules.push_back(std::move(*effect));
  }
  // Under a pin, these two say where the price would be without it.
  told.after_rules =
      math::at_most(math::times_exp(listing.base, sight.first.effect.log) + sight.first.effect.add, 1e300);
  told.after_bounds = math::clamp(told.after_rules, listing.low, listing.high);
  if (told.after_bounds != told.after_rules)
    told.bound = told.after_bounds > told.after_rules ? Hold::min_price : Hold::max_price;
  if (sight.pinned) {
    told.guard = Hold::pin;
  } else if (sight.first_price() != told.after_bounds * told.modifier &&
             told.after_guard == sight.finish.guard) {
    told.guard = sight.finish.guard == listing.par ? Hold::par : Hold::resale_window;
  }
  if (told.guard == Hold::resale_window) {
    told.guard_event = book.shelves.view({item, static_cast<std::uint16_t>(market), Scope::item})
                           .marker(opposite(side), now());
  }
  const Money total =
      Billing{side, false, sight.finish.least_total(), asker.quality}.total(sight.first_price(), 1);
  told.total = std::min(total, limits::total);
  told.refusal = price_of_first(sight, asker.quality).code;
  return told;
}

}  // namespace ducat::model
