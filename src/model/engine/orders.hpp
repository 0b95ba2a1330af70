// Checking and pricing an order, which changes nothing. It is inline, so that a trade can fold its constants
// in.
#pragma once

#include <algorithm>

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
Error refusal_of(const PriceInputs& inputs, const Asker& asker);
// These take copies, so that a caller's inputs can stay in registers.
[[gnu::cold, gnu::noinline]] Error line_fault(PriceInputs inputs, Asker asker);
[[gnu::cold, gnu::noinline]] Error barred_fault(PriceInputs inputs);
[[gnu::cold, gnu::noinline]] Error limit_fault(PriceInputs inputs, Room room);

inline Asker asker_of(const Order& order, const OrderLine& line) {
  return {.player = order.player,
          .market = order.market,
          .modifier = order.terms.modifier,
          .quality = line.quality,
          .bound = order.terms.bound,
          .vendor = order.vendor,
          .listing = line.listing,
          .base_price = line.base_price};
}

inline bool is_faulty(const PriceInputs& inputs, const OrderLine& line) {
  return inputs.refusal != Code::ok || !inputs.takes(line.quantity);
}

/// What an order is refused for only if no line has a fault that the contract names first.
struct Objections {
  const ItemDef* too_many = nullptr;
  std::int64_t most = 0;
  const ItemDef* gave_way = nullptr;
  const OrderLine* past_limit = nullptr;  ///< its own
  Money line_total = 0;
};

/// Notes in `objections` what would refuse a flat line of several units or bundles.
[[gnu::noinline]] void check_flat_line(PriceInputs inputs, const Lots& lots, const LinePath& path,
                                       const OrderLine& line, Objections& objections);
/// For an order's total. `others` is that of its lines in other currencies.
[[gnu::cold, gnu::noinline]] Result<Quote> check_total(const CompiledConfig& compiled, const Order& order,
                                                       Money total, Money others, Objections objections);
/// Notes the lots that a sale uses, for a buy-back.
[[gnu::noinline]] void log_lots(const Lots& lots, double used, LineExtras& extras);

inline bool is_past(Side side, Money total, std::optional<Money> limit) {
  return limit && (side == Side::buy ? total > *limit : total < *limit);
}

/// Every unit at the price of the first.
inline Walk price_level_line(const PriceInputs& inputs, const Lots& lots, const OrderLine& line,
                             LotChange& change) {
  if (!lots.empty()) held_sum(lots, inputs.free_price, line.quantity, inputs.quality, change);
  return {inputs.first_price, inputs.first_price, inputs.first_price};
}

inline Walk price_offered_line(const PriceInputs& inputs, const Lots& lots, const OrderLine& line,
                               LotChange& change, Objections& objections) {
  const Side side = inputs.clamp.side;
  const double held = line.offered_price;
  const bool passes_lot = held > 0 && worse_for(side, held, lots.limit()) != held;
  if (!lots.empty())
    held_sum(lots, passes_lot ? inputs.free_price : held, line.quantity, inputs.quality, change);
  // One unit that is more than the lot has left may have the price that it would get anyway.
  const bool is_usual = line.quantity == inputs.bundle && worse_for(side, held, inputs.first_price) == held;
  const bool breaks_par =
      worse_for(side, held, inputs.clamp.limit * (side == Side::buy ? 1 - 1e-13 : 1)) != held;
  if (breaks_par || (passes_lot && !is_usual)) objections.gave_way = inputs.compiled->item(line.item);
  return {held, held, held};
}

/// `path` is needed only for more than one unit. A quote needs no `bands`.
inline void price_line(const PriceInputs& inputs, const Lots& lots, const LinePath& path,
                       const OrderTerms& terms, const OrderLine& line, bool bands, PricedLine& priced,
                       std::vector<Run>* runs, Objections& objections) {
  const PriceClamp clamp = inputs.clamp;
  const Billing billing = inputs.billing(terms.flat || terms.offered);
  const HeldLine held{clamp, path, line.quantity, inputs.quality, lots};
  const bool is_walked = !billing.flat && line.quantity > 1;
  LotChange& change = priced.lots;
  change.used = change.held = 0;
  if (runs != nullptr) runs->clear();
  const Walk walked = is_walked       ? walk_line(held, runs, change)
                      : terms.offered ? price_offered_line(inputs, lots, line, change, objections)
                                      : price_level_line(inputs, lots, line, change);
  if (runs != nullptr && !is_walked) runs->push_back({1, walked.sum});
  const double best = walked.best(clamp.side);
  change.leave_one_lot(best, line.quantity);
  if (bands && walked.lowest != walked.highest && !is_one_band(walked)) held.split(walked, change);
  priced.total = billing.total(walked.sum, line.quantity);
  priced.mark = math::at_most(best, 1e300);
  priced.billing = billing;
  const double bounded = clamp.within_bounds(inputs.raw);
  priced.at_bound = !terms.offered && !inputs.pinned && bounded != inputs.raw;
  priced.guarded =
      !terms.offered && (change.held > 0 || clamp.price(inputs.raw) != bounded * clamp.modifier ||
                         (best == clamp.limit && best != inputs.first_price));
  if (billing.flat && !terms.offered && line.quantity > inputs.bundle && objections.too_many == nullptr)
    check_flat_line(inputs, lots, path, line, objections);
}

/// Notes what a commit needs of where the line is traded.
inline void place_line(const PriceInputs& inputs, const OrderLine& line, PricedLine& priced) {
  priced.listing = inputs.at.listing;
  priced.plan = inputs.at.plan;
  priced.terms = inputs.at.terms;
  priced.pinned = inputs.pinned;
  priced.scale = inputs.subject.scale;
  priced.stock_key = inputs.at.stock_key;
  if (inputs.vendor == 0 || inputs.subject.side == Side::buy) return;
  const Vendors& vendors = *inputs.compiled->vendors;
  const VendorView& vendor = vendors.view(inputs.vendor);
  priced.stock_key =
      vendors.resale_key(vendor, vendors.find(vendor, Side::sell, line.item, line.listing), line.item);
}

inline Result<Quote> price_lines(const State& state, const Order& order, Side side,
                                 std::span<const OrderLine> lines, const Pricing& pricing, Cart* cart) {
  Objections objections;
  Money total = 0;
  Money others = 0;
  std::uint32_t currency = 0;
  PricedLine unwanted;
  PriceInputs inputs;
  inputs.compiled = &state.compiled();
  Lots lots(opposite(side));
  LinePath path;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const OrderLine& line = lines[i];
    const bool has_path = line.quantity != 1 || cart != nullptr || order.terms.offered;
    if (has_path) {
      read_line(state, side, line.item, asker_of(order, line), inputs, lots, path, cart, order.terms.offered);
    } else {
      read_unit(state, side, line.item, asker_of(order, line), inputs, lots);
    }
    if (is_faulty(inputs, line)) return line_fault(inputs, asker_of(order, line));
    if (!pricing.settled && inputs.barred != Code::ok) return barred_fault(inputs);
    if (!pricing.settled && inputs.rules.units.left < static_cast<double>(line.quantity))
      return limit_fault(inputs, inputs.rules.units);
    if (pricing.marked) {
      // No unit did better than the mark, and any that the guard held got just that.
      lots.clear();
      inputs.clamp.limit = line.offered_price;
      inputs.first_price = inputs.free_price = inputs.clamp.price(inputs.raw);
    }
    if (has_path && (order.terms.flat || order.terms.offered)) average_first_bundle(inputs, lots, path);
    PricedLine& priced = pricing.lines != nullptr ? pricing.lines[i] : unwanted;
    LoggedLine* const logged = pricing.logged != nullptr ? &pricing.logged[i] : nullptr;
    price_line(inputs, lots, path, order.terms, line, pricing.lines != nullptr, priced,
               logged != nullptr ? &logged->runs : nullptr, objections);
    place_line(inputs, line, priced);
    if (!pricing.settled && inputs.rules.coins.left < static_cast<double>(priced.total))
      return limit_fault(inputs, inputs.rules.coins);
    if (logged != nullptr) {
      logged->extras.lots.clear();
      logged->extras.used_lots_last =
          side == Side::sell && priced.lots.used > 0 && has_path && path.may_improve(side);
      if (side == Side::sell && priced.lots.used > 0) log_lots(lots, priced.lots.used, logged->extras);
    }
    if (is_past(side, priced.total, line.limit) && objections.past_limit == nullptr) {
      objections.past_limit = &line;
      objections.line_total = priced.total;
    }
    if (i == 0) currency = priced.plan->currency;
    Money& sum = priced.plan->currency == currency ? total : others;
    sum = std::min(sum + priced.total, too_much);
    if (cart == nullptr) continue;
    add_to_cart(inputs, subject_for(state, inputs.subject, order.player), priced, line.quantity, *cart);
    if (priced.lots.used > 0)
      cart->lots.try_emplace(TaggedItem::of(line.item, priced.terms->currency), lots)
          .first->second.use(priced.lots.used);
  }
  if (pricing.settled) return Quote{total};
  const bool is_objected =
      objections.too_many != nullptr || objections.gave_way != nullptr || objections.past_limit != nullptr;
  if (is_objected || std::max(total, others) > inputs.compiled->max_total ||
      is_past(side, total, order.terms.limit) || is_past(Side::buy, total, order.terms.wallet)) [[unlikely]]
    return check_total(*inputs.compiled, order, total, others, objections);
  return Quote{total};
}

/// Adds a line to a bill. `costs` are for each bundle, and have `name` and `amount`.
template <class Costs>
void add_to_bill(Bill& bill, Money total, std::string_view currency, const Costs& costs,
                 std::int64_t bundles) {
  const auto add = [](auto& amounts, std::string_view name, std::int64_t amount) {
    const auto found = std::find_if(amounts.begin(), amounts.end(),
                                    [name](const Amount& each) { return each.name == name; });
    if (found == amounts.end()) return amounts.push_back({std::string(name), amount});
    found->amount += amount;
  };
  bill.lines.push_back(total);
  add(bill.totals, currency, total);
  for (const auto& cost : costs) {
    if (bundles > 0) add(bill.costs, cost.name, cost.amount * bundles);
  }
}

inline void add_to_bill(Bill& bill, const PricedLine& line, std::int64_t quantity) {
  const bool has_costs = line.billing.side == Side::buy && !line.terms->costs.empty();
  add_to_bill(bill, line.total, line.plan->currency_name, line.terms->costs,
              has_costs ? quantity / line.billing.bundle : 0);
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
