#include "model/orders.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace ducat::model {
namespace {

Asker asker_of(const Order& order) {
  return {.player = order.player, .market = order.market, .modifier = order.modifier, .bound = order.bound};
}

/// As the cart's earlier lines would leave things. Only the writer prices carts.
[[gnu::noinline]] void look_past(const Overlay& overlay, const State& state, const Order& order, ItemId item,
                                 Sight& sight) {
  const Book& book = state.book();
  look_in(state, book, book.plans.entry(item), order.side, item, asker_of(order), sight, &overlay);
}

std::string_view item_name(const Sight& sight) { return sight.book->item(sight.subject.item)->name; }

bool is_faulty(const Sight& sight, const OrderLine& line) {
  return sight.refusal != Code::ok || line.quantity < 1 || line.quantity > sight.plan->max_quantity;
}

[[gnu::noinline]] Error line_fault(const Sight& sight, const Order& order) {
  if (sight.refusal != Code::ok) return refusal_of(sight, order.modifier);
  return refusal(Code::bad_quantity, "the quantity of ", item_name(sight),
                 " must be a whole number from 1 to ", sight.plan->max_quantity);
}

Error frozen_fault(const Sight& sight) {
  return refusal(Code::frozen, "trading in ", item_name(sight), " is frozen");
}

Error limit_fault(const Sight& sight) {
  const RuleDef& rule = sight.first.tightest->def();
  const double room = math::at_least(sight.first.room, 0);
  if (rule.type == RuleType::limit) {
    return refusal(Code::limit_reached, "the limit ", rule.name, " allows ", room, " more of ",
                   item_name(sight));
  }
  return refusal(Code::limit_reached,
                 sight.subject.side == Side::buy ? "the shop has " : "the shop has room for ", room, " of ",
                 item_name(sight), " (rule ", rule.name, ")");
}

/// The faults that come before any line is priced, in the contract's order.
[[gnu::noinline]] std::optional<Error> cart_fault(const State& state, const Order& order, bool settled) {
  std::optional<Error> mixed;
  std::optional<Error> frozen;
  const ItemDef* first = nullptr;
  Sight sight;
  for (const OrderLine& line : order.lines) {
    look(state, order.side, line.item, asker_of(order), sight);
    if (is_faulty(sight, line)) return line_fault(sight, order);
    const ItemDef* const item = sight.book->item(line.item);
    if (first == nullptr) first = item;
    if (!mixed && item->currency != first->currency) {
      mixed = refusal(Code::mixed_currency, first->name, " is priced in ", first->currency, " and ",
                      item->name, " in ", item->currency);
    }
    if (!frozen && sight.frozen && !settled) frozen = frozen_fault(sight);
  }
  return mixed ? mixed : frozen;
}

/// What an order is refused for only if no line has a fault that the contract names first.
struct Objections {
  const ItemDef* too_many = nullptr;
  std::int64_t most = 0;
  const ItemDef* gave_way = nullptr;
};

void price_line(const Sight& sight, const Order& order, const OrderLine& line, PricedLine& priced,
                std::vector<Run>* runs, Objections* objections) {
  const Finish& finish = sight.finish;
  priced.plan = sight.plan;
  priced.entry = sight.entry;
  priced.billing = {order.side, order.flat || order.offered, finish.least_total(), line.quality};
  priced.pinned = sight.pinned;
  const double raw = finish.after_rules(sight.first.effect);
  const double first = order.offered ? line.held : finish(raw);
  Walk walked{first, first};
  if (!priced.billing.flat && line.quantity > 1) {
    walked = walk(sight, line.quantity, runs);
  } else if (runs != nullptr) {
    list_run(*runs, {1, first});
  }
  priced.total = priced.billing.total(walked.sum, line.quantity);
  priced.mark = math::at_most(walked.best, 1e300);
  if (order.offered) {
    if (objections != nullptr && finish.guarded(first) != first) {
      objections->gave_way = sight.book->item(line.item);
    }
    priced.at_bound = priced.guarded = false;
    return;
  }
  priced.at_bound = !sight.pinned && finish.bounded(raw) != raw;
  priced.guarded =
      first != finish.bounded(raw) * finish.modifier || (walked.best == finish.guard && walked.best != first);
  if (objections != nullptr && order.flat && line.quantity > 1 && objections->too_many == nullptr &&
      slips(sight, first, static_cast<double>(line.quantity), walked_sum(sight, line.quantity))) {
    objections->too_many = sight.book->item(line.item);
    objections->most = most_flat(sight, line.quantity);
  }
}

[[gnu::flatten, gnu::noinline]] Result<Quote> price_lines(const State& state, const Order& order,
                                                          const Pricing& pricing, Overlay* overlay) {
  Objections objections;
  Money total = 0;
  Money max_total = 0;
  PricedLine unwanted;
  Sight sight;
  for (std::size_t i = 0; i < order.lines.size(); ++i) {
    const OrderLine& line = order.lines[i];
    if (overlay != nullptr) {
      look_past(*overlay, state, order, line.item, sight);
    } else {
      look(state, order.side, line.item, asker_of(order), sight);
    }
    if (is_faulty(sight, line)) return line_fault(sight, order);
    if (!pricing.settled && sight.frozen) return frozen_fault(sight);
    if (!pricing.settled && sight.first.room < static_cast<double>(line.quantity)) return limit_fault(sight);
    PricedLine& priced = pricing.lines != nullptr ? pricing.lines[i] : unwanted;
    price_line(sight, order, line, priced, pricing.logged != nullptr ? &pricing.logged[i].runs : nullptr,
               pricing.settled ? nullptr : &objections);
    total = std::min(total + priced.total, too_much);
    max_total = sight.book->max_total;
    if (overlay != nullptr) overlay_line(sight, line.quantity, *overlay);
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
  if (order.limit && (order.side == Side::buy ? total > *order.limit : total < *order.limit)) {
    return refusal(Code::price_changed, "the total is ", total, ", and the limit is ", *order.limit);
  }
  return Quote{total};
}

[[gnu::noinline]] Result<Quote> price_cart(const State& state, const Order& order, const Pricing& pricing) {
  if (std::optional<Error> fault = cart_fault(state, order, pricing.settled)) return *fault;
  Overlay overlay;
  return price_lines(state, order, pricing, &overlay);
}

}  // namespace

[[gnu::noinline]] Error refusal_of(const Sight& sight, double modifier) {
  const Book& book = *sight.book;
  switch (sight.refusal) {
    case Code::unknown_market: return refusal(sight.refusal, "that market is not in the economy");
    case Code::unknown_item: return refusal(sight.refusal, "that item is not in the economy");
    case Code::bad_modifier:
      return refusal(sight.refusal, "the modifier ", modifier, " is outside modifier_range, ",
                     book.min_modifier, " to ", book.max_modifier);
    default: break;
  }
  const bool anywhere = book.item(sight.subject.item)->base(sight.subject.side).has_value();
  return refusal(sight.refusal, "the shop does not ", sight.subject.side == Side::buy ? "sell " : "buy ",
                 item_name(sight), anywhere ? " in " : "",
                 anywhere ? std::string_view(book.market(sight.subject.market)->name) : "");
}

Error quality_fault(const Book& book, double quality) {
  if (!valid_quality(quality)) return refusal(Code::bad_argument, "quality must be above 0, not ", quality);
  return refusal(Code::bad_argument, "the quality ", quality, " is outside quality_range, ", book.min_quality,
                 " to ", book.max_quality);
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
  if (order.bound && order.side == Side::sell) return refusal(Code::bad_argument, "only a buy can be bound");
  if (order.paid && (*order.paid < 0 || *order.paid > limits::total)) {
    return refusal(Code::bad_argument, "paid must be from 0 to ", limits::total, ", not ", *order.paid);
  }
  if (!order.id.empty() && (order.id.size() > limits::name_bytes || !is_text(order.id))) {
    return refusal(Code::bad_argument, "an order's id must be UTF-8 text of at most ", limits::name_bytes,
                   " bytes");
  }
  return {};
}

Result<Quote> price_order(const State& state, const Order& order, const Pricing& pricing) {
  const Book& book = state.book();
  for (const OrderLine& line : order.lines) {
    if (!book.allows_quality(line.quality) && !pricing.stored) return quality_fault(book, line.quality);
  }
  return order.lines.size() > 1 ? price_cart(state, order, pricing)
                                : price_lines(state, order, pricing, nullptr);
}

Result<Quote> Engine::quote(const Order& order) const {
  if (Result<void> checked = check_arguments(order); !checked) return checked.error();
  return price_order(*state_, order);
}

}  // namespace ducat::model
