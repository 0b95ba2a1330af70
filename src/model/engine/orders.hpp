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
};

[[gnu::cold, gnu::noinline]] Error quality_fault(const CompiledConfig& compiled, double quality);
/// The message for a code that the kernel gave.
Error refusal_of(const PriceInputs& inputs, double modifier);
// These take copies, so that a caller's inputs can stay in registers.
[[gnu::cold, gnu::noinline]] Error line_fault(PriceInputs inputs, const Order& order);
[[gnu::cold, gnu::noinline]] Error frozen_fault(PriceInputs inputs);
[[gnu::cold, gnu::noinline]] Error limit_fault(PriceInputs inputs);

inline Asker asker_of(const Order& order) {
  return {.player = order.player,
          .market = order.market,
          .modifier = order.terms.modifier,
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

/// `path` is needed only for more than one unit.
inline void price_line(const PriceInputs& inputs, const LinePath& path, const Order& order,
                       const OrderLine& line, PricedLine& priced, std::vector<Run>* runs,
                       Objections& objections) {
  const PriceClamp clamp = inputs.clamp;
  const Billing billing{clamp.side, order.terms.flat || order.terms.offered, clamp.least_total(),
                        line.quality};
  const double raw = clamp.after_rules(inputs.rules.effect);
  const double first = order.terms.offered ? line.offered_price : clamp.price(raw);
  Walk walked{first, first};
  if (runs != nullptr) runs->clear();
  if (!billing.flat && line.quantity > 1) {
    walked = walk(clamp, path, line.quantity, runs);
  } else if (runs != nullptr) {
    runs->push_back({1, first});
  }
  priced = {inputs.listing,
            inputs.plan,
            billing.total(walked.sum, line.quantity),
            math::at_most(walked.best, 1e300),
            billing,
            inputs.pinned};
  if (order.terms.offered) {
    if (clamp.guarded(first) != first) objections.gave_way = inputs.compiled->item(line.item);
    return;
  }
  priced.at_bound = !inputs.pinned && clamp.within_bounds(raw) != raw;
  priced.guarded = first != clamp.within_bounds(raw) * clamp.modifier ||
                   (walked.best == clamp.guard && walked.best != first);
  if (!order.terms.flat || line.quantity == 1 || objections.too_many != nullptr) return;
  const FlatPrice flat{clamp.side, first, inputs.compiled->config->settings.flat_slippage};
  if (!flat.slips(static_cast<double>(line.quantity), walk(clamp, path, line.quantity).sum)) return;
  objections.too_many = inputs.compiled->item(line.item);
  objections.most = most_flat(clamp, path, flat, line.quantity);
}

inline Result<Quote> price_lines(const State& state, const Order& order, Side side,
                                 std::span<const OrderLine> lines, const Pricing& pricing, CartLevels* cart) {
  Objections objections;
  Money total = 0;
  Money max_total = 0;
  PricedLine unwanted;
  PriceInputs inputs;
  LinePath path;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const OrderLine& line = lines[i];
    if (line.quantity == 1 && cart == nullptr) {
      read_unit(state, side, line.item, asker_of(order), inputs);
    } else {
      read_line(state, side, line.item, asker_of(order), inputs, path, cart);
    }
    if (is_faulty(inputs, line)) return line_fault(inputs, order);
    if (!pricing.settled && inputs.frozen) return frozen_fault(inputs);
    if (!pricing.settled && inputs.rules.room < static_cast<double>(line.quantity))
      return limit_fault(inputs);
    PricedLine& priced = pricing.lines != nullptr ? pricing.lines[i] : unwanted;
    price_line(inputs, path, order, line, priced,
               pricing.logged != nullptr ? &pricing.logged[i].runs : nullptr, objections);
    total = std::min(total + priced.total, too_much);
    max_total = inputs.compiled->max_total;
    if (cart != nullptr) add_to_cart(inputs, state.players.view(order.player), line.quantity, *cart);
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
