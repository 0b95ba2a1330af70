// Orders, offers and refunds.
#include "runtime/api/arguments.hpp"
#include "runtime/api/cluster_order.hpp"

namespace ducat {
namespace {

[[gnu::always_inline]] inline Result<Receipt> place_order(const runtime::Handles& handles,
                                                          model::Engine& engine, Side side, Player player,
                                                          std::span<const model::OrderLine> lines,
                                                          const Terms& terms) {
  if (!owns_party(handles, player, terms, runtime::Stranger::refused)) [[unlikely]] {
    return party_error(handles, player, terms);
  }
  if (!runtime::limit_suits(side, terms)) [[unlikely]]
    return runtime::limit_error(side);
  return engine.trade(runtime::order_of(side, player, lines, terms, true));
}

Result<Receipt> trade_line(runtime::Core& core, Side side, Player player, Item item, std::int64_t quantity,
                           const Terms& terms) {
  if (core.in_cluster()) [[unlikely]]
    return runtime::trade_in_cluster(core, side, player, item, quantity, terms);
  const auto trade = [&](model::Engine& engine) -> Result<Receipt> {
    if (!core.handles().owns(item)) [[unlikely]]
      return runtime::bad_handle("item", item);
    const model::OrderLine line = runtime::line_of(item, quantity, terms);
    return place_order(core.handles(), engine, side, player, {&line, 1}, terms);
  };
  return core.record(trade, terms.id);
}

Result<Receipt> trade_cart(runtime::Core& core, Side side, Player player, const std::vector<Line>& cart,
                           const Terms& terms) {
  if (core.in_cluster()) return runtime::trade_in_cluster(core, {cart, terms, side, player});
  const auto trade = [&](model::Engine& engine) -> Result<Receipt> {
    const auto lines = lines_of(core.handles(), cart, terms);
    if (!lines) return lines.error();
    return place_order(core.handles(), engine, side, player, *lines, terms);
  };
  return core.record(trade, terms.id);
}

Result<void> check_terms_of_take(const Terms& terms) {
  if (!terms.market && !terms.vendor && terms.modifier == 1 && !terms.bound && !terms.paid) return {};
  return Error(Code::bad_argument,
               "taking an offer has only the terms quality, listing, limit, wallet and id");
}

Result<Receipt> take_offer(runtime::Core& core, const Offer& offer, const std::vector<Line>& cart,
                           const Terms& terms) {
  if (const Result<void> checked = check_terms_of_take(terms); !checked) return checked.error();
  if (core.in_cluster())
    return runtime::trade_in_cluster(core, {.cart = cart, .terms = terms, .offer = &offer});
  const auto trade = [&](model::Engine& engine) -> Result<Receipt> {
    auto lines = lines_of(core.handles(), cart, terms);
    if (!lines) return lines.error();
    if (const Result<void> suits = check_limit_of_take(core.offers(), offer, terms); !suits)
      return suits.error();
    return core.offers().take(engine, offer.number,
                              {.terms = {.limit = terms.limit, .wallet = terms.wallet}, .id = terms.id},
                              *lines);
  };
  return core.record(trade, terms.id);
}

/// `made` has the items and listings of its lines.
Result<Offer> make_offer(runtime::Core& core, Side side, Player player, Offer made, const Terms& terms) {
  return core.inspect([&](const model::Engine& engine) -> Result<Offer> {
    const runtime::Handles& handles = core.handles();
    const Result<void> party = check_party(handles, engine, player, terms, runtime::Stranger::refused);
    if (!party) return party.error();
    if (made.lines.size() > model::limits::lines) {
      return model::refusal(Code::bad_argument, "an offer has at most ", model::limits::lines, " items, not ",
                            made.lines.size());
    }
    if (terms.bound && side == Side::sell) return Error(Code::bad_argument, "only a buy can be bound");
    if (terms.quality != 1 || terms.limit || terms.paid || terms.wallet || terms.base_price ||
        !terms.id.empty())
      return Error(Code::bad_argument,
                   "an offer has only the terms market, vendor, listing, modifier and bound");
    const model::Asker asker = runtime::asker_of(player, terms);
    if (const Result<void> checked = runtime::check_asker(engine, asker); !checked) return checked.error();
    for (const OfferLine& line : made.lines) {
      if (!handles.owns(line.item)) return runtime::bad_handle("item", line.item);
    }
    if (const Result<void> held = core.offers().hold(engine, side, asker, made); !held) return held.error();
    return std::move(made);
  });
}

Result<void> trade_async(runtime::Core& core, const runtime::HostOrder& order, OnReceipt done) {
  return runtime::guarded([&]() -> Result<void> {
    if (core.is_closed()) return core.closed_error();
    if (!done) return Error(Code::bad_argument, "the callback is empty");
    if (core.in_cluster()) {
      runtime::submit_order(core, order, std::move(done));
    } else {
      core.completions().post(std::move(done),
                              order.offer != nullptr
                                  ? take_offer(core, *order.offer, order.cart, order.terms)
                                  : trade_cart(core, order.side, order.player, order.cart, order.terms));
    }
    return {};
  });
}

}  // namespace

Result<Receipt> Economy::buy(Player player, Item item, std::int64_t quantity, const Terms& terms) {
  return trade_line(*core_, Side::buy, player, item, quantity, terms);
}

Result<Receipt> Economy::sell(Player player, Item item, std::int64_t quantity, const Terms& terms) {
  return trade_line(*core_, Side::sell, player, item, quantity, terms);
}

Result<Receipt> Economy::buy(Player player, const std::vector<Line>& cart, const Terms& terms) {
  return trade_cart(*core_, Side::buy, player, cart, terms);
}

Result<Receipt> Economy::sell(Player player, const std::vector<Line>& cart, const Terms& terms) {
  return trade_cart(*core_, Side::sell, player, cart, terms);
}

Result<Offer> Economy::offer(Side side, Player player, const std::vector<Item>& items, const Terms& terms) {
  return runtime::guarded([&] {
    Offer made;
    made.lines.reserve(items.size());
    for (const Item item : items) made.lines.push_back({.item = item, .listing = terms.listing});
    return make_offer(*core_, side, player, std::move(made), terms);
  });
}

Result<Offer> Economy::offer_wares(Side side, Player player, Vendor vendor, const Terms& terms) {
  return runtime::guarded([&]() -> Result<Offer> {
    const Result<std::vector<Ware>> list = wares(player, vendor, terms);
    if (!list) return list.error();
    Offer made;
    for (const Ware& ware : *list) {
      if ((side == Side::buy ? ware.buy : ware.sell).price.code != Code::not_traded)
        made.lines.push_back({.item = ware.item, .listing = ware.listing});
    }
    return make_offer(*core_, side, player, std::move(made), terms.at(vendor));
  });
}

Result<Receipt> Economy::take(const Offer& offer, const std::vector<Line>& cart, const Terms& terms) {
  return take_offer(*core_, offer, cart, terms);
}

Result<void> Economy::buy_async(Player player, const std::vector<Line>& cart, const Terms& terms,
                                OnReceipt done) {
  return trade_async(*core_, {cart, terms, Side::buy, player}, std::move(done));
}

Result<void> Economy::sell_async(Player player, const std::vector<Line>& cart, const Terms& terms,
                                 OnReceipt done) {
  return trade_async(*core_, {cart, terms, Side::sell, player}, std::move(done));
}

Result<void> Economy::take_async(const Offer& offer, const std::vector<Line>& cart, const Terms& terms,
                                 OnReceipt done) {
  if (Result<void> checked = check_terms_of_take(terms); !checked) return checked;
  return trade_async(*core_, {.cart = cart, .terms = terms, .offer = &offer}, std::move(done));
}

Result<Receipt> Economy::refund(std::string_view id, std::optional<std::int64_t> units,
                                const Reason& reason) {
  return runtime::guarded([&] {
    return core_->run(
        {.type = model::EventType::refund, .id = std::string(id), .units = units, .reason = reason});
  });
}

Result<Receipt> Economy::buy_back(std::string_view id, std::optional<std::int64_t> units,
                                  std::optional<Money> wallet) {
  return runtime::guarded([&] {
    return core_->run({.type = model::EventType::buy_back,
                       .terms = {.wallet = wallet},
                       .id = std::string(id),
                       .units = units});
  });
}

Result<Receipt> Economy::receipt(std::string_view id) {
  Result<Receipt> known = core_->inspect([&](const model::Engine& engine) { return engine.receipt(id); });
  if (known.code() != Code::unknown_order || !core_->in_cluster()) return known;
  return runtime::guarded([&] {
    return core_->run_in_cluster({{.id = std::string(id)}, runtime::Request::Kind::receipt});
  });
}

}  // namespace ducat
