#include "model/engine/orders.hpp"

#include <algorithm>

#include "model/base/text.hpp"

namespace ducat::model {
namespace {

Asker asker_of(const Order& order) {
  return {.player = order.player,
          .market = order.market,
          .modifier = order.terms.modifier,
          .bound = order.terms.bound};
}

std::string_view item_name(const PriceInputs& inputs) {
  return inputs.compiled->item(inputs.subject.item)->name;
}

bool is_faulty(const PriceInputs& inputs, const OrderLine& line) {
  return inputs.refusal != Code::ok || line.quantity < 1 || line.quantity > inputs.plan->max_quantity;
}

[[gnu::cold]] Error line_fault(const PriceInputs& inputs, const Order& order) {
  if (inputs.refusal != Code::ok) return refusal_of(inputs, order.terms.modifier);
  return refusal(Code::bad_quantity, "the quantity of ", item_name(inputs),
                 " must be a whole number from 1 to ", inputs.plan->max_quantity);
}

[[gnu::cold]] Error frozen_fault(const PriceInputs& inputs) {
  return refusal(Code::frozen, "trading in ", item_name(inputs), " is frozen");
}

[[gnu::cold]] Error limit_fault(const PriceInputs& inputs) {
  const RuleDef& rule = inputs.rules.tightest->def();
  const double room = math::at_least(inputs.rules.room, 0);
  if (rule.type == RuleType::limit) {
    return refusal(Code::limit_reached, "the limit ", rule.name, " allows ", room, " more of ",
                   item_name(inputs));
  }
  return refusal(Code::limit_reached,
                 inputs.subject.side == Side::buy ? "the shop has " : "the shop has room for ", room, " of ",
                 item_name(inputs), " (rule ", rule.name, ")");
}

/// The faults that come before any line is priced, in the contract's order.
std::optional<Error> cart_fault(const State& state, const Order& order, bool settled) {
  std::optional<Error> mixed;
  std::optional<Error> frozen;
  const ItemDef* first = nullptr;
  PriceInputs inputs;
  for (const OrderLine& line : order.lines) {
    read_unit(state, order.side, line.item, asker_of(order), inputs);
    if (is_faulty(inputs, line)) return line_fault(inputs, order);
    const ItemDef* const item = inputs.compiled->item(line.item);
    if (first == nullptr) first = item;
    if (!mixed && item->currency != first->currency) {
      mixed = refusal(Code::mixed_currency, first->name, " is priced in ", first->currency, " and ",
                      item->name, " in ", item->currency);
    }
    if (!frozen && inputs.frozen && !settled) frozen = frozen_fault(inputs);
  }
  return mixed ? mixed : frozen;
}

/// What an order is refused for only if no line has a fault that the contract names first.
struct Objections {
  const ItemDef* too_many = nullptr;
  std::int64_t most = 0;
  const ItemDef* gave_way = nullptr;
};

/// `path` is needed only for more than one unit.
void price_line(const PriceInputs& inputs, const LinePath& path, const Order& order, const OrderLine& line,
                PricedLine& priced, std::vector<Run>* runs, Objections& objections) {
  const PriceClamp& clamp = inputs.clamp;
  const Billing billing{order.side, order.terms.flat || order.terms.offered, clamp.least_total(),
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
  const FlatPrice flat{order.side, first, inputs.compiled->config->settings.flat_slippage};
  if (!flat.slips(static_cast<double>(line.quantity), walk(clamp, path, line.quantity).sum)) return;
  objections.too_many = inputs.compiled->item(line.item);
  objections.most = most_flat(clamp, path, flat, line.quantity);
}

Result<Quote> price_lines(const State& state, const Order& order, const Pricing& pricing, CartLevels* cart) {
  Objections objections;
  Money total = 0;
  Money max_total = 0;
  PricedLine unwanted;
  PriceInputs inputs;
  LinePath path;
  for (std::size_t i = 0; i < order.lines.size(); ++i) {
    const OrderLine& line = order.lines[i];
    if (line.quantity == 1 && cart == nullptr) {
      read_unit(state, order.side, line.item, asker_of(order), inputs);
    } else {
      read_line(state, order.side, line.item, asker_of(order), inputs, path, cart);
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
  if (order.terms.limit &&
      (order.side == Side::buy ? total > *order.terms.limit : total < *order.terms.limit)) {
    return refusal(Code::price_changed, "the total is ", total, ", and the limit is ", *order.terms.limit);
  }
  return Quote{total};
}

Result<Quote> price_cart(const State& state, const Order& order, const Pricing& pricing) {
  if (std::optional<Error> fault = cart_fault(state, order, pricing.settled)) return *fault;
  CartLevels cart;
  return price_lines(state, order, pricing, &cart);
}

}  // namespace

Error refusal_of(const PriceInputs& inputs, double modifier) {
  const CompiledConfig& compiled = *inputs.compiled;
  switch (inputs.refusal) {
    case Code::unknown_market: return refusal(inputs.refusal, "that market is not in the economy");
    case Code::unknown_item: return refusal(inputs.refusal, "that item is not in the economy");
    case Code::bad_modifier:
      return refusal(inputs.refusal, "the modifier ", modifier, " is outside modifier_range, ",
                     compiled.min_modifier, " to ", compiled.max_modifier);
    default: break;
  }
  const bool anywhere = compiled.item(inputs.subject.item)->base(inputs.subject.side).has_value();
  return refusal(inputs.refusal, "the shop does not ", inputs.subject.side == Side::buy ? "sell " : "buy ",
                 item_name(inputs), anywhere ? " in " : "",
                 anywhere ? std::string_view(compiled.market(inputs.subject.market)->name) : "");
}

Error quality_fault(const CompiledConfig& compiled, double quality) {
  if (!valid_quality(quality)) return refusal(Code::bad_argument, "quality must be above 0, not ", quality);
  return refusal(Code::bad_argument, "the quality ", quality, " is outside quality_range, ",
                 compiled.min_quality, " to ", compiled.max_quality);
}

Result<void> check_arguments(const Order& order) {
  if (order.lines.empty() || order.lines.size() > limits::lines) {
    return refusal(Code::bad_argument, "an order has from 1 to ", limits::lines, " lines, not ",
                   order.lines.size());
  }
  for (const OrderLine& line : order.lines) {
    if (!valid_quality(line.quality))
      return refusal(Code::bad_argument, "quality must be above 0, not ", line.quality);
  }
  if (order.terms.bound && order.side == Side::sell)
    return refusal(Code::bad_argument, "only a buy can be bound");
  if (order.terms.paid && (*order.terms.paid < 0 || *order.terms.paid > limits::total)) {
    return refusal(Code::bad_argument, "paid must be from 0 to ", limits::total, ", not ", *order.terms.paid);
  }
  if (!order.id.empty() && (order.id.size() > limits::name_bytes || !is_text(order.id))) {
    return refusal(Code::bad_argument, "an order's id must be UTF-8 text of at most ", limits::name_bytes,
                   " bytes");
  }
  return {};
}

Result<Quote> price_order(const State& state, const Order& order, const Pricing& pricing) {
  const CompiledConfig& compiled = state.compiled();
  for (const OrderLine& line : order.lines) {
    if (!compiled.allows_quality(line.quality) && !pricing.stored)
      return quality_fault(compiled, line.quality);
  }
  return order.lines.size() > 1 ? price_cart(state, order, pricing)
                                : price_lines(state, order, pricing, nullptr);
}

Result<Quote> Engine::quote(const Order& order) const {
  if (Result<void> checked = check_arguments(order); !checked) return checked.error();
  return price_order(*state_, order);
}

}  // namespace ducat::model
