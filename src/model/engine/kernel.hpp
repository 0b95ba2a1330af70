// The one way to price a listing. Quotes, lists, carts, offers, trades and explanations all come through
// `read_inputs`, so they agree to the last bit.
#pragma once

#include <unordered_map>

#include "model/engine/state.hpp"

namespace ducat::model {

/// How much more the limits allow.
struct Room {
  double left = infinity;
  const CounterRule* tightest = nullptr;  ///< or null for a listing's stock
};

/// What the rules say about the next unit.
struct RuleSum {
  Effect effect;
  Room units;
  Room coins;
};

/// All that the next unit's price depends on, copied out of the state.
struct PriceInputs {
  const CompiledConfig* compiled;
  Subject subject;
  VendorId vendor;
  Code refusal;  ///< unless it is ok, all below is empty
  Code barred;   ///< frozen, or not_traded for this player now. A settled order passes.
  bool pinned;
  Located at;
  double quality;  ///< scaled by the line's own base price
  std::int64_t bundle;
  std::int64_t max_quantity;
  RuleSum rules;
  PriceClamp clamp;
  double raw;          ///< the next unit's price after the rules,
  double free_price;   ///< after all but the guard's lots,
  double first_price;  ///< and after those

  bool takes(std::int64_t quantity) const {
    return quantity >= 1 && quantity <= max_quantity && (bundle == 1 || quantity % bundle == 0);
  }
  Billing billing(bool flat) const { return {subject.side, flat, clamp.least_total(), quality, bundle}; }
  /// What would refuse a line of that size.
  Code objection(Money total, std::int64_t quantity) const {
    if (barred != Code::ok) [[unlikely]]
      return barred;
    if (rules.units.left < static_cast<double>(quantity) || rules.coins.left < static_cast<double>(total))
        [[unlikely]]
      return Code::limit_reached;
    return total <= compiled->max_total ? Code::ok : Code::too_large;
  }
  /// Of a line that is not flat, whose units add up to `sum`.
  Price price(double sum, std::int64_t quantity) const {
    const Money total = billing(false).total(sum, quantity);
    const Code code = objection(total, quantity);
    return code == Code::ok ? Price{code, total} : Price{code};
  }
  Price unit_price() const { return refusal == Code::ok ? price(first_price, 1) : Price{refusal}; }
  /// Of a line of one unit.
  Price single_price() const {
    return bundle > 1 && barred != Code::not_traded ? Price{Code::bad_quantity} : unit_price();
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
  if (ref.per_player) return (ref.per_account ? subject.account : subject.player)->counter(ref.key(subject));
  const CounterAddress at = ref.address(subject);
  return cell_of(compiled.counters->find({at.market, ref.column, at.index}));
}

/// What a cart's earlier lines would leave.
struct Cart {
  std::unordered_map<std::uint64_t, double> levels;  ///< by CounterKey, or a stock's key
  std::unordered_map<Id, Lots> lots;                 ///< as in GuardPlace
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
  static void curved(const CounterRule& /*rule*/, double /*level*/, double /*step*/) {}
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
    path.ramps[path.ramp_count++] = ref.rule->ramp(now.level, compiled.step(*ref.rule, subject));
    return now.log;
  }
  Count count(const CounterRef& ref, Cell cell, const Subject& subject) const {
    const Count now = counted(ref, cell, subject);
    if (!ref.rule->prices(subject.side)) return now;
    curved(*ref.rule, now.level, compiled.step(*ref.rule, subject));
    return now;
  }
  void curved(const CounterRule& rule, double level, double step) const {
    if (rule.pricing() == CounterRule::Pricing::linear) {
      path.ramps[path.ramp_count++] = rule.ramp(level, step);
    } else {
      path.curved[path.curved_count++] = {&rule, level, step};
    }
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
    const Count count = follower.count(ref,
                                       ref.per_player && !ref.per_account ? player.counter(ref.key(subject))
                                                                          : read_cell(compiled, ref, subject),
                                       subject);
    if (rule.prices(subject.side))
      sum.effect +=
          rule.pricing() == CounterRule::Pricing::linear ? Effect{count.log} : rule.effect_at(count.level);
    if (!rule.limits(subject.side)) continue;
    Room& room = rule.counts_coins() ? sum.coins : sum.units;
    if (const double left = rule.room(count.level, subject.side); left < room.left) room = {left, &rule};
  }
  for (const Rule* const rule : plan.conditional_rules) {
    if (!rule->acts_for(subject)) continue;
    const Effect effect = rule->effect(subject);
    sum.effect += effect;
    follower.steady(effect);
  }
  return sum;
}

/// Returns `not_traded` for what is there but is closed to this player now.
inline Code locate_at_vendor(const SeqlockRead& read, Side side, ItemId item, const Asker& asker,
                             Located& at) {
  const Vendors& vendors = *read.compiled.vendors;
  const VendorView& vendor = vendors.view(asker.vendor);
  const VendorRow* const row = vendors.find(vendor, side, item, asker.listing);
  const double base = row != nullptr ? row->bases[index_of(side)] : ListingDef::unstated;
  const bool is_open =
      base < 0 || !vendors.class_of(*row).may_close ||
      vendors.is_open(asker.vendor, *row, read.state.players.view(asker.player), read.state.now.get());
  at = {};
  if ((base < 0 || !is_open) && vendor.unlisted != nullptr && (row != nullptr || asker.listing == 0))
      [[unlikely]] {
    // A listing that is closed never turns into a sale in another currency.
    const bool passes_on =
        base == ListingDef::unstated || (base >= 0 && vendors.class_of(*row).currency == 0);
    if (side == Side::buy ? base < 0 : passes_on)
      at = Vendors::locate_unlisted(vendor, side, item, row != nullptr);
    const GateRule* const gate = vendor.unlisted->gate;
    if (at.listing != nullptr) return gate == nullptr || gate->is_open() ? Code::ok : Code::not_traded;
  }
  if (base >= 0) at = vendors.locate(vendor, *row, side, asker.base_price.has_value());
  return is_open ? Code::ok : Code::not_traded;
}

/// A stock limits a buy, and may move the price on both sides.
template <class Follower>
[[gnu::noinline]] void add_stock(PriceInputs& inputs, const Follower& follower) {
  const CompiledConfig& compiled = *inputs.compiled;
  const ListingClass& listed = *inputs.at.terms;
  const Id key = inputs.at.stock_key;
  const bool buys = inputs.subject.side == Side::buy;
  auto units = static_cast<double>(compiled
                                       .stock(inputs.vendor, key,
                                              compiled.vendors->class_of_stock(inputs.vendor, key).terms(),
                                              inputs.subject.now)
                                       .units(listed.terms()));
  if (!listed.has_stock && units <= 0) inputs.barred = Code::not_traded;
  if (const Cart* const cart = follower.cart; cart != nullptr && cart->levels.contains(key))
    units = math::at_least(units + cart->levels.at(key), 0);
  if (buys && units < inputs.rules.units.left) inputs.rules.units = {units};
  if (listed.response == nullptr) return;
  const Effect effect = listed.response->effect_at(units);
  inputs.rules.effect += effect;
  if (!buys && compiled.vendors->view(inputs.vendor).resells() == 0) return follower.steady(effect);
  follower.curved(*listed.response, units, buys ? -1 : 1);
  if (listed.response->pricing() == CounterRule::Pricing::walked)
    inputs.max_quantity = limits::walked_quantity;
}

[[gnu::cold, gnu::noinline]] Code why_not_found(const CompiledConfig& compiled, ItemId item, Asker asker,
                                                bool takes_modifier, bool is_listed);

/// `lots` are the other side's. They are read only if they can hold the line, and must come empty.
template <class Follower>
void read_inputs(SeqlockRead& read, Side side, ItemId item, const Asker& asker, PriceInputs& inputs,
                 Lots& lots, Follower follower) {
  const State& state = read.state;
  const CompiledConfig& compiled = read.compiled;
  const MarketId market = asker.vendor != 0 ? compiled.resolve(asker.market, asker.vendor) : asker.market;
  const MarketView& view = compiled.view(market);
  Located& at = inputs.at;
  inputs.barred = Code::ok;
  if (asker.vendor == 0) {
    at = asker.listing == 0 ? Located::in(view.wares[index_of(side)], item) : Located{};
  } else if (at = {}; market != 0) {
    inputs.barred = locate_at_vendor(read, side, item, asker, at);
  }
  const bool is_bound = asker.bound && side == Side::buy;
  const bool takes_modifier = compiled.allows_modifier(asker.modifier) ||
                              (is_bound && asker.modifier >= 0 && asker.modifier < infinity);
  const bool takes_base = !asker.base_price || (valid_base_price(*asker.base_price) && at.prices.base > 0);
  if (at.listing == nullptr || !takes_modifier || !takes_base) [[unlikely]] {
    inputs = {&compiled,
              {0, nullptr, item, 0, view.market, side},
              asker.vendor,
              why_not_found(compiled, item, asker, takes_modifier, at.listing != nullptr)};
    return;
  }
  read.watch(*at.listing);
  const Plan& plan = *at.plan;
  const FamilyId family = at.listing->family;
  const Time now = state.now.get();
  inputs.compiled = &compiled;
  inputs.subject = {now, nullptr, item, family, view.market, side};
  inputs.vendor = asker.vendor;
  inputs.refusal = Code::ok;
  inputs.bundle = side == Side::buy && asker.vendor != 0 ? at.terms->bundle : 1;
  inputs.max_quantity = plan.max_quantity;
  inputs.quality = asker.quality;
  if (asker.base_price) [[unlikely]] {
    const double markup = side == Side::buy ? compiled.vendors->view(asker.vendor).markup : 1;
    const double scale = *asker.base_price * markup / (at.prices.base * static_cast<double>(inputs.bundle));
    inputs.subject.scale = math::clamp(scale, 1e-100, 1e100);
    inputs.quality = math::clamp(asker.quality * scale, 1e-100, 1e100);
  }

  Effect effect = plan.common->effect();
  follower.start(effect);
  for (const CounterRef& ref : plan.plain)
    effect.log += follower.linear(
        ref, view.counters.get(ref.column, ref.scope == Scope::item ? item : family).get(), inputs.subject);
  inputs.rules = {effect};
  if (!plan.is_plain) {
    const Players::Sieved player = state.players.sieved(asker.player);
    const Subject subject{now,
                          player.record,
                          item,
                          family,
                          view.market,
                          side,
                          &state.players.view(state.players.holder_of(asker.player)),
                          inputs.subject.scale};
    const RuleSum sum = add_conditional(effect, compiled, plan, subject, player, Follower(follower));
    // By members, or GCC copies through memory, which stalls.
    inputs.rules = {{sum.effect.log, sum.effect.add},
                    {sum.units.left, sum.units.tightest},
                    {sum.coins.left, sum.coins.tightest}};
  }
  if (asker.vendor != 0 && at.stock_key != 0) add_stock(inputs, Follower(follower));
  inputs.clamp = {side,           at.prices.base, at.prices.low,
                  at.prices.high, asker.modifier, is_bound ? no_limit(side) : at.prices.par};

  const bool is_barter = asker.vendor != 0 && side == Side::buy && !at.terms->costs.empty();
  const Id currency = asker.vendor != 0 ? at.terms->currency : 0;
  inputs.pinned = false;
  const Controls* const controls = state.controls.get();
  if (controls != nullptr && controls->may_concern(item, family)) [[unlikely]] {
    if (inputs.barred == Code::ok && controls->frozen(item, family, view.market))
      inputs.barred = Code::frozen;
    if (const double pin = controls->pinned(item, side, view.market);
        pin >= 0 && currency == 0 && !is_barter) {
      inputs.pinned = true;
      inputs.clamp = {side, pin, pin, pin, is_bound ? asker.modifier : 1, no_limit(side)};
      follower.start({});
    }
  }

  const GuardPlace ledger{view.market, TaggedItem::of(item, currency)};
  const double limit = view.guard.limit(side, ledger.item);
  inputs.raw = inputs.clamp.after_rules(inputs.rules.effect);
  inputs.first_price = inputs.free_price = inputs.clamp.price(inputs.raw);
  const bool may_reach =
      reaches_lot(side, inputs.free_price, limit) || (follower.may_improve(side) && limit != no_limit(side));
  if (may_reach && !is_bound && !inputs.pinned && !is_barter) [[unlikely]] {
    inputs.first_price =
        read_lots(compiled.guard, ledger, now, follower.cart, inputs.free_price, inputs.quality, lots);
  }
}

inline Price read_price(SeqlockRead& read, Side side, ItemId item, const Asker& asker) {
  if (!read.compiled.allows_quality(asker.quality)) [[unlikely]]
    return {Code::bad_argument};
  PriceInputs inputs;
  Lots lots(opposite(side));
  read_inputs(read, side, item, asker, inputs, lots, NextUnit{});
  return inputs.single_price();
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

/// The sum of a line's first units, before quality.
inline double sum_of(const PriceInputs& inputs, const Lots& lots, const LinePath& path,
                     std::int64_t quantity) {
  if (quantity == 1) return inputs.first_price;
  LotChange unwanted;
  return walk_line({inputs.clamp, path, quantity, inputs.quality, lots}, nullptr, unwanted).sum;
}

/// A flat line gives every bundle the price of its first. So this makes the first prices that bundle's
/// average.
inline void average_first_bundle(PriceInputs& inputs, const Lots& lots, const LinePath& path) {
  if (inputs.bundle == 1) return;
  const auto units = static_cast<double>(inputs.bundle);
  inputs.first_price = sum_of(inputs, lots, path, inputs.bundle) / units;
  inputs.free_price = walk(inputs.clamp, path, inputs.bundle).sum / units;
}

/// A flat line of more than one unit or bundle, at the price that every unit gets.
struct FlatLine {
  PriceClamp clamp;  ///< its limit is the first lot's price, if that is stricter than par
  FlatPrice price;
  std::int64_t most;  ///< that a lot allows
  std::int64_t bundle;

  FlatLine(const PriceInputs& inputs, const Lots& lots)
      : clamp(inputs.clamp),
        most(most_flat_units(lots, inputs.free_price, inputs.quality)),
        bundle(inputs.bundle) {
    if (inputs.free_price > 0) clamp.limit = clamp.limited(lots.limit());
    price = {clamp.side, inputs.first_price, inputs.compiled->config->settings.flat_slippage};
  }
  /// One bundle always passes.
  std::int64_t whole_bundles(std::int64_t units) const { return std::max(units - units % bundle, bundle); }
};

/// Notes where a line that has been priced would leave the counters and the stock.
void add_to_cart(PriceInputs inputs, const Subject& subject, const PricedLine& line, std::int64_t quantity,
                 Cart& cart);

/// With the records of the player and their account, for the writer.
inline Subject subject_for(const State& state, Subject subject, PlayerId player) {
  subject.player = &state.players.view(player);
  subject.account = &state.players.view(state.players.holder_of(player));
  return subject;
}

}  // namespace ducat::model
