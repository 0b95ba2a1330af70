// One unit's price, step by step.
#include <algorithm>

#include "model/base/text.hpp"
#include "model/engine/orders.hpp"

namespace ducat::model {
namespace {

std::optional<RuleEffect> effect_of(const Rule& rule, const PriceInputs& inputs) {
  const Subject& subject = inputs.subject;
  const RuleDef& def = rule.def();
  const std::vector<CounterRef>& counters = inputs.at.plan->counters;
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

RuleEffect effect_of_stock(const PriceInputs& inputs) {
  const ListingTerms& terms = inputs.at.terms->terms();
  const CounterRule& rule = *inputs.at.terms->response;
  const auto units = static_cast<double>(
      inputs.compiled->stock(inputs.vendor, inputs.at.stock_key, terms, inputs.subject.now).units(terms));
  const Effect effect = rule.effect_at(units);
  return {"listing",
          name_of(RuleType::stock),
          true,
          units,
          math::exp(effect.log),
          effect.add,
          effect.log != 0 && rule.rests_on_bound(effect.log),
          rule.read_level(units).reason};
}

}  // namespace

Result<Explanation> Engine::explain(Side side, ItemId item, const Asker& asker) const {
  if (!state_->compiled().allows_quality(asker.quality))
    return quality_fault(state_->compiled(), asker.quality);
  PriceInputs inputs;
  Lots lots(opposite(side));
  LinePath path;
  read_line(*state_, side, item, asker, inputs, lots, path);
  inputs.subject = subject_for(*state_, inputs.subject, asker.player);
  if (inputs.refusal != Code::ok) return refusal_of(inputs, asker);
  const CompiledConfig& compiled = *inputs.compiled;
  const ListedPrices& listing = inputs.at.prices;
  const MarketId market = inputs.subject.market;
  Explanation told{.item = compiled.item(item)->name,
                   .market = compiled.market(market)->name,
                   .currency = inputs.at.plan->currency_name,
                   .side = side,
                   .base = listing.base,
                   .modifier = inputs.clamp.modifier,
                   .after_guard = math::at_most(inputs.first_price, 1e300),
                   .quality = inputs.quality,
                   .vendor = std::string(name(Kind::vendor, asker.vendor)),
                   .bundle = inputs.bundle};
  for (const Rule* const rule : inputs.at.plan->rules) {
    if (std::optional<RuleEffect> effect = effect_of(*rule, inputs)) told.rules.push_back(std::move(*effect));
  }
  if (inputs.at.terms->response != nullptr) told.rules.push_back(effect_of_stock(inputs));
  for (const Cost& cost : inputs.at.terms->costs) {
    if (side == Side::buy) told.costs.push_back({cost.name, cost.amount});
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
  const Money total = inputs.billing(false).total(sum_of(inputs, lots, path, inputs.bundle), inputs.bundle);
  told.total = std::min(total, limits::total);
  told.refusal = inputs.objection(total, inputs.bundle);
  return told;
}

}  // namespace ducat::model
