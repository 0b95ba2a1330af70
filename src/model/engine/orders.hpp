// Checking and pricing an order, which changes nothing. It is inline, so that a trade can fold its constants
// in.
#pragma once

#include "model/base/text.hpp"
#include "model/engine/kernel.hpp"

namespace ducat::model {

/// What no economy would take, whatever its state.
Result<void> check_arguments(const Order& order);

struct Pricing {
  /// The order has happened, so nothing from `frozen` on refuses it.
  bool settled = false;
  PricedLine* lines = nullptr;   ///< to fill in, one for each of the order's
  LoggedLine* logged = nullptr;  ///< the same, for their runs
  bool stored = false;           ///< it comes from the journal, perhaps from before there was a quality_range
  bool marked = false;  ///< it is of format 1, and each line's `offered_price` is the mark that it left
};

[[gnu::cold, gnu::noinline]] Error quality_fault(const CompiledConfig& compiled, double quality);
/// The message for a code that the kernel gave.
Error refusal_of(const PriceInputs& inputs, double modifier);
// These take copies, so that a caller's inputs can stay in registers.
[[gnu::cold, gnu::noinline]] Error line_fault(PriceInputs inputs, const Order& order);
[[gnu::cold, gnu::noinline]] Error frozen_fault(PriceInputs inputs);
[[gnu::cold, gnu::noinline]] Error limit_fault(PriceInputs inputs);

inline Asker asker_of(const Order& order, const OrderLine& line) {
  return {.player = order.player,
          .market = order.market,
          .modifier = order.terms.modifier,
          .quality = line.quality,
          .bound = order.terms.bound};
}

inline bool is_faulty(const PriceInputs& inputs, const OrderLine& line) {
  return inputs.refusal != Code::ok || line.quantity < 1 || line.quantity > inputs.plan->max_quantity;
}

/// What an order is refused for only if no line has a fault that the contract names first.
struct Objections {
  const ItemDef* too_many = nullptr;
  std::int64_t most = 0;
  const ItemDef* gave_way = nullptr;
};

/// Notes in `objections` what would refuse a flat line of several units.
[[gnu::noinline]] void check_flat_line(PriceInputs inputs, const Lots& lots, const LinePath& path,
                                       const OrderLine& line, Objections& objections);

/// `path` is needed only for more than one unit. A quote needs no `bands`.
inline void price_line(const PriceInputs& inputs, const Lots& lots, const LinePath& path, const Order& order,
                       const OrderLine& line, bool bands, PricedLine& priced, std::vector<Run>* runs,
                       Objections& objections) {
  const PriceClamp clamp = inputs.clamp;
  const bool offered = order.terms.offered;
  const Billing billing{clamp.side, order.terms.flat || offered, clamp.least_total(), line.quality};
  const double first = offered ? line.offered_price : inputs.first_price;
  const bool passes_lot = offered && first > 0 && worse_for(clamp.side, first, lots.limit()) != first;
  const HeldLine held{clamp, path, line.quantity, line.quality, lots};
  LotChange& change = priced.lots;
  change.used = change.held = 0;
  Walk walked{first, first, first};
  if (runs != nullptr) runs->clear();
  if (!billing.flat && line.quantity > 1) {
    walked = walk_line(held, runs, change);
  } else {
    if (!lots.empty())
      held_sum(lots, offered && !passes_lot ? first : inputs.free_price, line.quantity, line.quality, change);
    if (runs != nullptr) runs->push_back({1, first});
  }
  const double best = walked.best(clamp.side);
  change.leave_one_lot(best, line.quantity);
  if (bands && walked.lowest != walked.highest && !is_one_band(walked)) held.split(walked, change);
  priced.listing = inputs.listing;
  priced.plan = inputs.plan;
  priced.total = billing.total(walked.sum, line.quantity);
  priced.mark = math::at_most(best, 1e300);
  priced.billing = billing;
  priced.pinned = inputs.pinned;
  priced.at_bound = !offered && !inputs.pinned && clamp.within_bounds(inputs.raw) != inputs.raw;
  priced.guarded =
      !offered && (change.held > 0 || inputs.free_price != clamp.within_bounds(inputs.raw) * clamp.modifier ||
                   (best == clamp.limit && best != first));
  if (offered) {
    // One unit that is more than the lot has left may have the price that it would get anyway.
    const bool is_usual = line.quantity == 1 && worse_for(clamp.side, first, inputs.first_price) == first;
    if (clamp.limited(first) != first || (passes_lot && !is_usual))
      objections.gave_way = inputs.compiled->item(line.item);
  } else if (billing.flat && line.quantity > 1 && objections.too_many == nullptr) {
    check_flat_line(inputs, lots, path, line, objections);
  }
}

inline Result<Quote> price_lines(const State& state, const Order& order, Side side,
                                 std::span<const OrderLine> lines, const Pricing& pricing, Cart* cart) {
  Objections objections;
  Money total = 0;
  Money max_total = 0;
  PricedLine unwanted;
  PriceInputs inputs;
  Lots lots(opposite(side));
  LinePath path;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const OrderLine& line = lines[i];
    if (line.quantity == 1 && cart == nullptr && !order.terms.offered) {
      read_unit(state, side, line.item, asker_of(order, line), inputs, lots);
    } else {
      read_line(state, side, line.item, asker_of(order, line), inputs, lots, path, cart, order.terms.offered);
    }
    if (is_faulty(inputs, line)) return line_fault(inputs, order);
    if (!pricing.settled && inputs.frozen) return frozen_fault(inputs);
    if (!pricing.settled && inputs.rules.room < static_cast<double>(line.quantity))
      return limit_fault(inputs);
    if (pricing.marked) {
      // No unit did better than the mark, and any that the guard held got just that.
      lots.clear();
      inputs.clamp.limit = line.offered_price;
      inputs.first_price = inputs.free_price = inputs.clamp.price(inputs.raw);
    }
    PricedLine& priced = pricing.lines != nullptr ? pricing.lines[i] : unwanted;
    price_line(inputs, lots, path, order, line, pricing.lines != nullptr, priced,
               pricing.logged != nullptr ? &pricing.logged[i].runs : nullptr, objections);
    total = std::min(total + priced.total, too_much);
    max_total = inputs.compiled->max_total;
    if (cart == nullptr) continue;
    add_to_cart(inputs, state.players.view(order.player), line.quantity, *cart);
    if (priced.lots.used > 0) cart->lots.try_emplace(line.item, lots).first->second.use(priced.lots.used);
  }
  if (pricing.settled) return Quote{total};
  if (objections.too_many != nullptr) {
    return refusal(Code::too_many, "at most ", objections.most, " of ", objections.too_many->name,
                   " can be traded at one flat price");
  }
  if (total > max_total) return refusal(Code::too_large, "the total is over max_total, ", max_total);
  if (objections.gave_way != nullptr) {
    return refusal(Code::price_changed, "the offer for ", objections.gave_way->name,
                   " gave way to the resale guard");
  }
  if (order.terms.limit && (side == Side::buy ? total > *order.terms.limit : total < *order.terms.limit)) {
    return refusal(Code::price_changed, "the total is ", total, ", and the limit is ", *order.terms.limit);
  }
  return Quote{total};
}

[[gnu::noinline]] Result<Quote> price_cart(const State& state, const Order& order, Pricing pricing);

/// `side` and `lines` are the order's. A reader, if there is one line.
inline Result<Quote> price_order(const State& state, const Order& order, Side side,
                                 std::span<const OrderLine> lines, const Pricing& pricing = {}) {
  if (lines.size() > 1) return price_cart(state, order, pricing);
  if (!state.compiled().allows_quality(lines[0].quality) && !pricing.stored)
    return quality_fault(state.compiled(), lines[0].quality);
  return price_lines(state, order, side, lines, pricing, nullptr);
}

}  // namespace ducat::model
