#include "model/engine/sight.hpp"

namespace ducat::model {
namespace {

[[gnu::noinline]] Count overlaid(const CompiledConfig& compiled, const CounterRef& ref,
                                 const Subject& subject, const Overlay& overlay) {
  const auto found = overlay.find(ref.key(subject));
  if (found == overlay.end()) return ref.rule->count(read_cell(compiled, ref, subject));
  return {found->second, ref.rule->log_at(found->second)};
}

/// Reads the rules, and notes how each counter that prices will move.
void read_rules(PriceInputs& inputs, const Block& own, const Block& family, const Overlay* overlay) {
  const CompiledConfig& compiled = *inputs.compiled;
  const Subject& subject = inputs.subject;
  const Side side = subject.side;
  const SidePlan& plan = inputs.plan->sides[index_of(side)];
  Ramp* ramp = inputs.ramps.data();
  inputs.gauge_count = 0;
  const auto follow = [&](const CounterRef& ref, Cell cell, bool linear) {
    const CounterRule& rule = *ref.rule;
    const Count count = overlay != nullptr ? overlaid(compiled, ref, subject, *overlay) : rule.count(cell);
    const double step = compiled.step(rule, side, subject.item);
    if (linear) {
      *ramp++ = rule.ramp(count.level, step);
    } else if (rule.prices(side)) {
      inputs.gauges[inputs.gauge_count++] = {&rule, count.level, step};
    }
    return count;
  };
  inputs.steady = plan.common->effect();
  Effect effect = inputs.steady;
  each_plain_counter(plan, own, family,
                     [&](const CounterRef& ref, Cell cell) { effect.log += follow(ref, cell, true).log; });
  inputs.first = {effect};
  if (plan.has_others) {
    add_others(
        inputs.first, inputs.steady, plan, subject,
        [&](const CounterRef& ref) { return follow(ref, read_cell(compiled, ref, subject), true).log; },
        [&](const CounterRef& ref) {
          const bool linear = ref.rule->prices(side) && ref.rule->pricing() == CounterRule::Pricing::linear;
          return follow(ref, read_cell(compiled, ref, subject), linear);
        });
  }
  inputs.ramp_count = static_cast<std::size_t>(ramp - inputs.ramps.data());
}

void hold_at_pin(PriceInputs& inputs, double pin, bool bound) {
  const Side side = inputs.subject.side;
  inputs.pinned = true;
  inputs.finish = {side, pin, pin, pin, bound ? inputs.finish.modifier : 1, no_guard(side)};
  inputs.steady = {};
  inputs.ramp_count = 0;
  inputs.gauge_count = 0;
}

[[gnu::noinline]] void obey(const Controls& controls, PriceInputs& inputs, bool bound) {
  const Subject& subject = inputs.subject;
  if (!controls.may_concern(subject.item, subject.family)) return;
  inputs.frozen = controls.frozen(subject.item, subject.family, subject.market);
  const double pin = controls.pinned(subject.item, subject.side, subject.market);
  if (pin >= 0) hold_at_pin(inputs, pin, bound);
}

Code admit(const CompiledConfig& compiled, const Subject& subject, const Plan& plan, Entry entry,
           double modifier, bool bound) {
  if (subject.market == 0) return Code::unknown_market;
  if (!compiled.allows_modifier(modifier) && !(bound && modifier >= 0 && modifier < infinity))
    return Code::bad_modifier;
  if (entry.sort == 0) return Code::unknown_item;
  return plan.sides[index_of(subject.side)].traded ? Code::ok : Code::not_traded;
}

}  // namespace

void look_in(const State& state, const CompiledConfig& compiled, Entry entry, Side side, ItemId item,
             const Asker& asker, PriceInputs& inputs, const Overlay* overlay) {
  const bool bound = asker.bound && side == Side::buy;
  const MarketView& view = compiled.view(asker.market);
  inputs.compiled = &compiled;
  inputs.entry = entry;
  inputs.subject = {
      state.now.get(), &state.players.view(asker.player), item, entry.family, view.market, side};
  inputs.plan = view.plans[entry.sort];
  inputs.refusal = admit(compiled, inputs.subject, *inputs.plan, entry, asker.modifier, bound);
  if (inputs.refusal != Code::ok) return;
  const Block& own = view.items[item];
  read_rules(inputs, own, view.families[entry.family], overlay);
  const Listing& listing = compiled.plans.listing(side, item);
  const double guard =
      bound ? no_guard(side) : guard_level(side, listing, *inputs.plan, own, inputs.subject.now);
  inputs.finish = {side, listing.base, listing.low, listing.high, asker.modifier, guard};
  inputs.frozen = false;
  inputs.pinned = false;
  if (const Controls* const controls = state.controls.get()) obey(*controls, inputs, bound);
}

[[gnu::flatten, gnu::noinline]] void look(const State& state, Side side, ItemId item, const Asker& asker,
                                          PriceInputs& inputs) {
  state.compiled().prefetch(side, item, asker.market);
  read_consistently(state, item, [&](const CompiledConfig& compiled, Entry entry) {
    look_in(state, compiled, entry, side, item, asker, inputs);
  });
}

[[gnu::noinline]] void overlay_line(const PriceInputs& inputs, std::int64_t quantity, Overlay& overlay) {
  const Subject& subject = inputs.subject;
  for (const CounterRef& ref : inputs.plan->counters) {
    const double step = inputs.compiled->step(*ref.rule, subject.side, subject.item);
    const double level = overlaid(*inputs.compiled, ref, subject, overlay).level;
    overlay[ref.key(subject)] = ref.rule->clamp_level(level + static_cast<double>(quantity) * step);
  }
}

}  // namespace ducat::model
