// The one way to price a listing. Quotes, lists, carts, offers, trades and explanations all come through
// `read_inputs`, so they agree to the last bit.
#pragma once

#include <unordered_map>

#include "model/engine/state.hpp"

namespace ducat::model {

/// What the rules say about the next unit.
struct RuleSum {
  Effect effect;
  double room = infinity;  ///< how many units the limits allow
  const CounterRule* tightest = nullptr;
};

/// All that the next unit's price depends on, copied out of the state.
struct PriceInputs {
  const CompiledConfig* compiled;
  Subject subject;
  Code refusal;  ///< unless it is ok, all below is empty
  const Listing* listing;
  const ListedPrices* prices;
  const Plan* plan;
  bool frozen;
  bool pinned;
  RuleSum rules;
  PriceClamp clamp;
  double raw;          ///< the next unit's price after the rules,
  double free_price;   ///< after all but the guard's lots,
  double first_price;  ///< and after those

  /// Of a line that is not flat, whose units add up to `sum`.
  Price price(double sum, std::int64_t quantity, double quality) const {
    if (frozen) [[unlikely]]
      return {Code::frozen};
    if (rules.room < static_cast<double>(quantity)) [[unlikely]]
      return {Code::limit_reached};
    const Money total = Billing{subject.side, false, clamp.least_total(), quality}.total(sum, quantity);
    return total <= compiled->max_total ? Price{Code::ok, total} : Price{Code::too_large};
  }
  Price unit_price(double quality) const {
    return refusal == Code::ok ? price(first_price, 1, quality) : Price{refusal};
  }
};

/// A reader's look at one item. What it has read is good only if `is_whole` says so afterwards.
class SeqlockRead {
 public:
  explicit SeqlockRead(const State& of, const CompiledConfig* unpublished = nullptr)
      : state(of),
        version_(of.version.settled()),
        compiled(unpublished != nullptr ? *unpublished : of.compiled()) {}

  /// Call it before any counter is read.
  void watch(const Listing& listing) {
    if (stripe_ != nullptr) return;
    stripe_ = &state.stripes[listing.stripe()];
    stripe_version_ = stripe_->settled();
  }
  bool is_whole() const {
    return (stripe_ == nullptr || stripe_->get() == stripe_version_) && state.version.get() == version_;
  }

  const State& state;

 private:
  std::uint64_t version_;
  const Version* stripe_ = nullptr;
  std::uint64_t stripe_version_ = 0;

 public:
  const CompiledConfig& compiled;
};

/// Runs `work(read)` until it has seen one whole state. It may be handed a torn one first.
template <class Work>
void read_consistently(const State& state, const Work& work) {
  for (unsigned attempt = 0;; wait_for_writer(attempt++)) {
    SeqlockRead read(state);
    work(read);
    if (read.is_whole()) [[likely]]
      return;
  }
}

inline Cell cell_of(const SharedCell* cell) { return cell != nullptr ? cell->get() : Cell{}; }

inline Cell read_cell(const CompiledConfig& compiled, const CounterRef& ref, const Subject& subject) {
  if (ref.per_player) return subject.player->counter(ref.key(subject));
  const CounterAddress at = ref.address(subject);
  return cell_of(compiled.counters->find({at.market, ref.column, at.index}));
}

/// What a cart's earlier lines would leave.
struct Cart {
  std::unordered_map<std::uint64_t, double> levels;  ///< by CounterKey
  std::unordered_map<ItemId, Lots> lots;
};

/// Sets `lots`, and returns what they make of a unit at that price.
[[gnu::cold, gnu::noinline]] double read_lots(const Guard& guard, GuardPlace at, Time now, const Cart* cart,
                                              double price, double quality, Lots& lots);

/// The kernel shows each counter that it reads to a follower. This one wants only the next unit.
struct NextUnit {
  static constexpr const Cart* cart = nullptr;

  static bool may_improve(Side /*side*/) { return false; }
  static void start(Effect /*common*/) {}
  static double linear(const CounterRef& ref, Cell cell, const Subject& /*subject*/) {
    return ref.rule->log_of(cell);
  }
  static Count count(const CounterRef& ref, Cell cell, const Subject& /*subject*/) {
    return ref.rule->count(cell);
  }
  static void steady(Effect /*effect*/) {}
};

/// This one also notes how the price moves from unit to unit.
struct WholeLine {
  const CompiledConfig& compiled;
  LinePath& path;
  const Cart* cart;
  bool is_offered;  ///< then its price is not the rules'

  bool may_improve(Side side) const { return is_offered || path.may_improve(side); }
  void start(Effect common) const {
    path.steady = common;
    path.ramp_count = path.curved_count = 0;
  }
  double linear(const CounterRef& ref, Cell cell, const Subject& subject) const {
    const Count now = counted(ref, cell, subject);
    path.ramps[path.ramp_count++] =
        ref.rule->ramp(now.level, compiled.step(*ref.rule, subject.side, subject.item));
    return now.log;
  }
  Count count(const CounterRef& ref, Cell cell, const Subject& subject) const {
    const Count now = counted(ref, cell, subject);
    if (!ref.rule->prices(subject.side)) return now;
    if (ref.rule->pricing() == CounterRule::Pricing::linear) {
      linear(ref, cell, subject);
    } else {
      path.curved[path.curved_count++] = {ref.rule, now.level,
                                          compiled.step(*ref.rule, subject.side, subject.item)};
    }
    return now;
  }
  void steady(Effect effect) const { path.steady += effect; }

  Count counted(const CounterRef& ref, Cell cell, const Subject& subject) const {
    if (cart != nullptr) [[unlikely]] {
      if (const auto found = cart->levels.find(ref.key(subject)); found != cart->levels.end())
        return {found->second, ref.rule->log_at(found->second)};
    }
    return ref.rule->count(cell);
  }
};

/// Adds the rules that depend on who asks, or when. It is out of line to leave the plain ones their
/// registers.
template <class Follower>
[[gnu::noinline]] RuleSum add_conditional(Effect plain, const CompiledConfig& compiled, const Plan& plan,
                                          const Subject& subject, Players::Sieved player,
                                          const Follower& follower) {
  RuleSum sum{plain};
  for (const CounterRef& ref : plan.personal)
    sum.effect.log += follower.linear(ref, player.counter(ref.key(subject)), subject);
  for (const CounterRef& ref : plan.conditional_counters) {
    const CounterRule& rule = *ref.rule;
    if (!rule.acts_for(subject)) continue;
    const Count count = follower.count(
        ref, ref.per_player ? player.counter(ref.key(subject)) : read_cell(compiled, ref, subject), subject);
    if (rule.prices(subject.side))
      sum.effect +=
          rule.pricing() == CounterRule::Pricing::linear ? Effect{count.log} : rule.effect_at(count.level);
    if (!rule.limits(subject.side)) continue;
    if (const double room = rule.room(count.level, subject.side); room < sum.room)
      sum = {sum.effect, room, &rule};
  }
  for (const Rule* const rule : plan.conditional_rules) {
    if (!rule->acts_for(subject)) continue;
    const Effect effect = rule->effect(subject);
    sum.effect += effect;
    follower.steady(effect);
  }
  return sum;
}

/// `lots` are the other side's. They are read only if they can hold the line, and must come empty.
template <class Follower>
void read_inputs(SeqlockRead& read, Side side, ItemId item, const Asker& asker, PriceInputs& inputs,
                 Lots& lots, Follower follower) {
  const State& state = read.state;
  const CompiledConfig& compiled = read.compiled;
  const MarketView& view = compiled.view(asker.market);
  const Catalog::Wares& wares = view.wares[index_of(side)];
  const std::uint32_t row = wares.listings.find(item);
  const bool is_bound = asker.bound && side == Side::buy;
  const bool takes_modifier = compiled.allows_modifier(asker.modifier) ||
                              (is_bound && asker.modifier >= 0 && asker.modifier < infinity);
  if (row == ListingRows::none || !takes_modifier) [[unlikely]] {
    inputs = {&compiled,
              {0, nullptr, item, 0, view.market, side},
              view.market == 0                 ? Code::unknown_market
              : !takes_modifier                ? Code::bad_modifier
              : compiled.item(item) == nullptr ? Code::unknown_item
                                               : Code::not_traded};
    return;
  }
  const Listing* const listing = &wares.listings.listings[row];
  const ListedPrices& prices = wares.listings.prices[row];
  read.watch(*listing);
  const Plan& plan = *wares.plans[listing->plan_class];
  const FamilyId family = listing->family;
  const Time now = state.now.get();
  inputs.compiled = &compiled;
  inputs.subject = {now, nullptr, item, family, view.market, side};
  inputs.refusal = Code::ok;
  inputs.listing = listing;
  inputs.prices = &prices;
  inputs.plan = &plan;

  Effect effect = plan.common->effect();
  follower.start(effect);
  for (const CounterRef& ref : plan.plain)
    effect.log += follower.linear(
        ref, view.counters.get(ref.column, ref.scope == Scope::item ? item : family).get(), inputs.subject);
  inputs.rules = {effect};
  if (!plan.is_plain) {
    const Players::Sieved player = state.players.sieved(asker.player);
    const Subject subject{now, player.record, item, family, view.market, side};
    const RuleSum sum = add_conditional(effect, compiled, plan, subject, player, Follower(follower));
    // By members, or GCC copies through memory, which stalls.
    inputs.rules = {{sum.effect.log, sum.effect.add}, sum.room, sum.tightest};
  }
  inputs.clamp = {side,        prices.base,    prices.low,
                  prices.high, asker.modifier, is_bound ? no_limit(side) : prices.par};

  inputs.frozen = inputs.pinned = false;
  const Controls* const controls = state.controls.get();
  if (controls != nullptr && controls->may_concern(item, family)) [[unlikely]] {
    inputs.frozen = controls->frozen(item, family, view.market);
    if (const double pin = controls->pinned(item, side, view.market); pin >= 0) {
      inputs.pinned = true;
      inputs.clamp = {side, pin, pin, pin, is_bound ? asker.modifier : 1, no_limit(side)};
      follower.start({});
    }
  }

  const double limit = view.guard.limit(side, item);
  inputs.raw = inputs.clamp.after_rules(inputs.rules.effect);
  inputs.first_price = inputs.free_price = inputs.clamp.price(inputs.raw);
  const bool may_reach =
      reaches_lot(side, inputs.free_price, limit) || (follower.may_improve(side) && limit != no_limit(side));
  if (may_reach && !is_bound && !inputs.pinned) [[unlikely]] {
    inputs.first_price = read_lots(compiled.guard, {view.market, item}, now, follower.cart, inputs.free_price,
                                   asker.quality, lots);
  }
}

inline Price read_price(SeqlockRead& read, Side side, ItemId item, const Asker& asker) {
  if (!read.compiled.allows_quality(asker.quality)) [[unlikely]]
    return {Code::bad_argument};
  PriceInputs inputs;
  Lots lots(opposite(side));
  read_inputs(read, side, item, asker, inputs, lots, NextUnit{});
  return inputs.unit_price(asker.quality);
}

// For readers too.

inline void read_unit(const State& state, Side side, ItemId item, const Asker& asker, PriceInputs& inputs,
                      Lots& lots) {
  read_consistently(state, [&](SeqlockRead& read) {
    lots.clear();
    read_inputs(read, side, item, asker, inputs, lots, NextUnit{});
  });
}

inline void read_line(const State& state, Side side, ItemId item, const Asker& asker, PriceInputs& inputs,
                      Lots& lots, LinePath& path, const Cart* cart = nullptr, bool is_offered = false) {
  read_consistently(state, [&](SeqlockRead& read) {
    lots.clear();
    read_inputs(read, side, item, asker, inputs, lots, WholeLine{read.compiled, path, cart, is_offered});
  });
}

/// It sets what the line uses of the lots, and lists its runs if asked.
inline Walk walk_line(const HeldLine& line, std::vector<Run>* runs, LotChange& change) {
  return line.lots.empty() ? walk(line.clamp, line.path, line.quantity, runs) : line.walk(runs, change);
}

/// A flat line of more than one unit, at the price that every unit gets.
struct FlatLine {
  PriceClamp clamp;  ///< its limit is the first lot's price, if that is stricter than par
  FlatPrice price;
  std::int64_t most;  ///< that a lot allows

  FlatLine(const PriceInputs& inputs, const Lots& lots, double quality)
      : clamp(inputs.clamp), most(most_flat_units(lots, inputs.free_price, quality)) {
    if (inputs.free_price > 0) clamp.limit = clamp.limited(lots.limit());
    price = {clamp.side, inputs.first_price, inputs.compiled->config->settings.flat_slippage};
  }
};

/// Notes where a line that has been read would leave the counters.
void add_to_cart(PriceInputs inputs, const PlayerRecord& player, std::int64_t quantity, Cart& cart);

}  // namespace ducat::model
