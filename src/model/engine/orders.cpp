#include "model/engine/orders.hpp"

#include <algorithm>

#include "model/base/text.hpp"

namespace ducat::model {
namespace {

std::string_view item_name(const PriceInputs& inputs) {
  return inputs.compiled->item(inputs.subject.item)->name;
}

/// The faults that come before any line is priced, in the contract's order.
std::optional<Error> cart_fault(const State& state, const Order& order, bool settled) {
  std::optional<Error> mixed;
  std::optional<Error> frozen;
  const ItemDef* first = nullptr;
  PriceInputs inputs;
  Lots lots(opposite(order.side));
  for (const OrderLine& line : order.lines) {
    read_unit(state, order.side, line.item, asker_of(order, line), inputs, lots);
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

}  // namespace

Error line_fault(PriceInputs inputs, const Order& order) {
  if (inputs.refusal != Code::ok) return refusal_of(inputs, order.terms.modifier);
  return refusal(Code::bad_quantity, "the quantity of ", item_name(inputs),
                 " must be a whole number from 1 to ", inputs.plan->max_quantity);
}

void check_flat_line(PriceInputs inputs, const Lots& lots, const LinePath& path, const OrderLine& line,
                     Objections& objections) {
  const FlatLine flat(inputs, lots, line.quality);
  const std::int64_t quantity = std::min(line.quantity, flat.most);
  const bool slips = flat.price.slips(static_cast<double>(quantity), walk(flat.clamp, path, quantity).sum);
  if (!slips && quantity == line.quantity) return;
  objections.too_many = inputs.compiled->item(line.item);
  objections.most = slips ? most_flat(flat.clamp, path, flat.price, quantity) : quantity;
}

Error frozen_fault(PriceInputs inputs) {
  return refusal(Code::frozen, "trading in ", item_name(inputs), " is frozen");
}

Error limit_fault(PriceInputs inputs) {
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

Result<Quote> price_cart(const State& state, const Order& order, Pricing pricing) {
  for (const OrderLine& line : order.lines) {
    if (!state.compiled().allows_quality(line.quality) && !pricing.stored)
      return quality_fault(state.compiled(), line.quality);
  }
  if (std::optional<Error> fault = cart_fault(state, order, pricing.settled)) return *fault;
  Cart cart;
  return price_lines(state, order, order.side, order.lines, pricing, &cart);
}

Result<Quote> Engine::quote(const Order& order) const {
  if (Result<void> checked = check_arguments(order); !checked) return checked.error();
  return price_order(*state_, order, order.side, order.lines);
}

}  // namespace ducat::model
