#include "model/engine/orders.hpp"

#include <algorithm>

#include "model/base/text.hpp"

namespace ducat::model {
namespace {

std::string_view item_name(const PriceInputs& inputs) {
  return inputs.compiled->item(inputs.subject.item)->name;
}

std::string_view vendor_name(const PriceInputs& inputs) {
  return inputs.compiled->names[Kind::vendor].name(inputs.vendor);
}

/// The faults that come before any line is priced, in the contract's order.
std::optional<Error> cart_fault(const State& state, const Order& order, bool settled) {
  std::optional<Error> mixed;
  std::optional<Error> frozen;
  const Plan* first = nullptr;
  const OrderTerms& terms = order.terms;
  PriceInputs inputs;
  Lots lots(opposite(order.side));
  for (const OrderLine& line : order.lines) {
    read_unit(state, order.side, line.item, asker_of(order, line), inputs, lots);
    if (is_faulty(inputs, line)) return line_fault(inputs, asker_of(order, line));
    if (inputs.barred == Code::not_traded && !settled) return barred_fault(inputs);
    if (first == nullptr) first = inputs.at.plan;
    const bool may_mix = order.vendor != 0 && !terms.limit && !terms.wallet && !terms.paid;
    if (!mixed && !may_mix && inputs.at.plan->currency != first->currency) {
      mixed = refusal(
          Code::mixed_currency, inputs.compiled->item(order.lines[0].item)->name, " is priced in ",
          first->currency_name, " and ", item_name(inputs), " in ", inputs.at.plan->currency_name,
          order.vendor != 0 ? "; give each line a limit, and the order no limit, wallet or paid" : "");
    }
    if (!frozen && inputs.barred == Code::frozen && !settled) frozen = barred_fault(inputs);
  }
  return mixed ? mixed : frozen;
}

Error not_at_vendor(const PriceInputs& inputs, Id listing) {
  const Vendors& vendors = *inputs.compiled->vendors;
  const Side side = inputs.subject.side;
  const VendorRow* const named =
      Vendors::find_if(vendors.view(inputs.vendor), inputs.subject.item,
                       [side](const VendorRow& row) { return row.bases[index_of(side)] >= 0; });
  if (named != nullptr && named->number != 0 && listing == 0) {
    return refusal(Code::not_traded, vendor_name(inputs), " has ", item_name(inputs),
                   " only under a named listing, such as ", vendors.class_of(*named).terms().name);
  }
  return refusal(Code::not_traded, vendor_name(inputs), " does not ", side == Side::buy ? "sell " : "buy ",
                 item_name(inputs), listing != 0 ? " as " : "",
                 inputs.compiled->names[Kind::listing].name(listing));
}

}  // namespace

Error line_fault(PriceInputs inputs, Asker asker) {
  if (inputs.refusal != Code::ok) return refusal_of(inputs, asker);
  if (inputs.barred == Code::not_traded) return barred_fault(inputs);
  if (inputs.bundle > 1) {
    return refusal(Code::bad_quantity, item_name(inputs), " is sold in whole bundles of ", inputs.bundle,
                   ", up to ", inputs.max_quantity, " units");
  }
  return refusal(Code::bad_quantity, "the quantity of ", item_name(inputs),
                 " must be a whole number from 1 to ", inputs.max_quantity);
}

void check_flat_line(PriceInputs inputs, const Lots& lots, const LinePath& path, const OrderLine& line,
                     Objections& objections) {
  const FlatLine flat(inputs, lots);
  const std::int64_t quantity = std::min(line.quantity, flat.most);
  const bool slips = flat.price.slips(static_cast<double>(quantity), walk(flat.clamp, path, quantity).sum);
  if (!slips && quantity == line.quantity) return;
  objections.too_many = inputs.compiled->item(line.item);
  objections.most = flat.whole_bundles(slips ? most_flat(flat.clamp, path, flat.price, quantity) : quantity);
}

Result<Quote> check_total(const CompiledConfig& compiled, const Order& order, Money total, Money others,
                          Objections objections) {
  if (objections.too_many != nullptr) {
    return refusal(Code::too_many, "at most ", objections.most, " of ", objections.too_many->name,
                   " can be traded at one flat price");
  }
  if (std::max(total, others) > compiled.max_total)
    return refusal(Code::too_large, "the total is over max_total, ", compiled.max_total);
  if (objections.gave_way != nullptr) {
    return refusal(Code::price_changed, "the offer for ", objections.gave_way->name,
                   " gave way to the resale guard");
  }
  if (const OrderLine* const line = objections.past_limit) {
    return refusal(Code::price_changed, "the total for ", compiled.item(line->item)->name, " is ",
                   objections.line_total, ", and the limit is ", line->limit.value_or(0));
  }
  if (is_past(order.side, total, order.terms.limit))
    return refusal(Code::price_changed, "the total is ", total, ", and the limit is ",
                   order.terms.limit.value_or(0));
  return refusal(Code::cannot_afford, "the total is ", total, ", and the wallet has ",
                 order.terms.wallet.value_or(0));
}

void log_lots(const Lots& lots, double used, LineExtras& extras) {
  for (const Lot& lot : lots.all()) {
    if (used <= 0 || lot.amount == infinity) return;
    extras.lots.push_back({lot.price, math::at_most(used, lot.amount), lot.ends, lot.event});
    used -= lot.amount;
  }
}

Error barred_fault(PriceInputs inputs) {
  if (inputs.barred == Code::frozen)
    return refusal(Code::frozen, "trading in ", item_name(inputs), " is frozen");
  return refusal(Code::not_traded, vendor_name(inputs), " does not trade ", item_name(inputs),
                 " with this player now");
}

Error limit_fault(PriceInputs inputs, Room room) {
  const double left = math::at_least(room.left, 0);
  if (room.tightest == nullptr)
    return refusal(Code::limit_reached, vendor_name(inputs), " has ", left, " of ", item_name(inputs));
  const RuleDef& rule = room.tightest->def();
  if (rule.type == RuleType::limit) {
    return refusal(Code::limit_reached, "the limit ", rule.name, " allows ", left,
                   rule.coins ? " more coins for " : " more of ", item_name(inputs));
  }
  return refusal(Code::limit_reached,
                 inputs.subject.side == Side::buy ? "the shop has " : "the shop has room for ", left, " of ",
                 item_name(inputs), " (rule ", rule.name, ")");
}

Error refusal_of(const PriceInputs& inputs, const Asker& asker) {
  const CompiledConfig& compiled = *inputs.compiled;
  switch (inputs.refusal) {
    case Code::unknown_market: return refusal(inputs.refusal, "that market is not in the economy");
    case Code::unknown_vendor:
      return refusal(inputs.refusal, "the vendor ", vendor_name(inputs), " is not in ",
                     compiled.resolve(0, asker.vendor) != 0 ? "that market" : "the economy");
    case Code::unknown_item: return refusal(inputs.refusal, "that item is not in the economy");
    case Code::bad_modifier:
      return refusal(inputs.refusal, "the modifier ", asker.modifier, " is outside modifier_range, ",
                     compiled.min_modifier, " to ", compiled.max_modifier);
    case Code::bad_argument:
      return refusal(inputs.refusal, "a line's base price must be above 0 and at most ", limits::total,
                     ", and needs ", item_name(inputs), " to have a price above 0");
    default: break;
  }
  if (asker.vendor != 0) return not_at_vendor(inputs, asker.listing);
  if (asker.listing != 0) return refusal(inputs.refusal, "only a vendor has named listings");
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
  if (order.terms.wallet && order.side == Side::sell)
    return refusal(Code::bad_argument, "only a buy has a wallet");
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

Result<Bill> Engine::bill(const Order& order) const {
  if (Result<void> checked = check_arguments(order); !checked) return checked.error();
  std::vector<PricedLine> lines(order.lines.size());
  const Result<Quote> quoted = price_order(*state_, order, order.side, order.lines, {.lines = lines.data()});
  if (!quoted) return quoted.error();
  Bill made;
  for (std::size_t i = 0; i < lines.size(); ++i) add_to_bill(made, lines[i], order.lines[i].quantity);
  return made;
}

}  // namespace ducat::model
