// One unit's price, step by step.
#include <algorithm>

#include "model/base/text.hpp"
#include "model/engine/orders.hpp"

namespace ducat::model {
namespace {

std::optional<RuleEffect> effect_of(const Rule& rule, const PriceInputs& inputs) {
  const Subject& subject = inputs.subject;
  const RuleDef& def = rule.def();
  const std::vector<CounterRef>& counters = inputs.plan->counters;
  const auto ref = std::find_if(counters.begin(), counters.end(),
                                [&rule](const CounterRef& each) { return each.rule == &rule; });
  const bool counts = ref != counters.end();
  if (!includes(def.side, subject.side) && !(counts && ref->rule->limits(subject.side))) return std::nullopt;

  Effect effect;
  Reading reading;
  if (counts) {
    const double level = ref->rule->level(read_cell(*inputs.compiled, *ref, subject));
    if (ref->rule->prices(subject.side)) effect = ref->rule->effect_at(level);
    reading = ref->rule->read_level(level);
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
  if (!state_->compiled().allows_quality(asker.quality))
    return quality_fault(state_->compiled(), asker.quality);
  PriceInputs inputs;
  Lots lots(opposite(side));
  read_unit(*state_, side, item, asker, inputs, lots);
  inputs.subject.player = &state_->players.view(asker.player);
  if (inputs.refusal != Code::ok) return refusal_of(inputs, asker.modifier);
  const CompiledConfig& compiled = *inputs.compiled;
  const ListedPrices& listing = *inputs.prices;
  const MarketId market = inputs.subject.market;
  Explanation told{.item = compiled.item(item)->name,
                   .market = compiled.market(market)->name,
                   .currency = compiled.item(item)->currency,
                   .side = side,
                   .base = listing.base,
                   .modifier = inputs.clamp.modifier,
                   .after_guard = math::at_most(inputs.first_price, 1e300),
                   .quality = asker.quality};
  for (const Rule* const rule : inputs.plan->rules) {
    if (std::optional<RuleEffect> effect = effect_of(*rule, inputs)) told.rules.push_back(std::move(*effect));
  }
  // Under a pin, these two say where the price would be without it.
  told.after_rules =
      math::at_most(math::times_exp(listing.base, inputs.rules.effect.log) + inputs.rules.effect.add, 1e300);
  told.after_bounds = math::clamp(told.after_rules, listing.low, listing.high);
  if (told.after_bounds != told.after_rules)
    told.bound = told.after_bounds > told.after_rules ? Hold::min_price : Hold::max_price;
  if (inputs.pinned) {
    told.guard = Hold::pin;
  } else if (inputs.first_price != inputs.free_price) {
    told.guard = Hold::resale_window;
    told.guard_event = lots.front().event;
    told.guard_units = lots.amount_at_limit();
  } else if (inputs.free_price != told.after_bounds * told.modifier) {
    told.guard = Hold::par;
  }
  const Money total =
      Billing{side, false, inputs.clamp.least_total(), asker.quality}.total(inputs.first_price, 1);
  told.total = std::min(total, limits::total);
  told.refusal = inputs.unit_price(asker.quality).code;
  return told;
}

}  // namespace ducat::model
