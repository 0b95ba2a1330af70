// Orders, offers and refunds.
#include "runtime/api/arguments.hpp"

namespace ducat {
namespace {

Result<Receipt> place_order(const runtime::Handles& handles, model::Engine& engine, Side side, Player player,
                            std::span<const model::OrderLine> lines, const Terms& terms) {
  if (!owns_party(handles, player, terms.market, runtime::Stranger::refused)) [[unlikely]] {
    return party_error(handles, player, terms.market);
  }
  model::Order order = runtime::order_of(side, player, lines, terms);
  order.paid = terms.paid;
  order.id = terms.id;
  return engine.trade(order);
}

Result<Receipt> trade_line(runtime::Core& core, Side side, Player player, Item item, std::int64_t quantity,
                           const Terms& terms) {
  const auto trade = [&](model::Engine& engine) -> Result<Receipt> {
    if (!core.handles().owns(item)) [[unlikely]]
      return runtime::bad_handle("item", item);
    const model::OrderLine line{runtime::id_of(item), quantity, terms.quality};
    return place_order(core.handles(), engine, side, player, {&line, 1}, terms);
  };
  return core.record(trade, terms.id);
}

Result<Receipt> trade_cart(runtime::Core& core, Side side, Player player, const std::vector<Line>& cart,
                           const Terms& terms) {
  const auto trade = [&](model::Engine& engine) -> Result<Receipt> {
    const auto lines = lines_of(core.handles(), cart, terms.quality);
    if (!lines) return lines.error();
    return place_order(core.handles(), engine, side, player, *lines, terms);
  };
  return core.record(trade, terms.id);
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
  return core_->inspect([&](const model::Engine& engine) -> Result<Offer> {
    const runtime::Handles& handles = core_->handles();
    const Result<void> party = check_party(handles, engine, player, terms.market, runtime::Stranger::refused);
    if (!party) return party.error();
    if (items.size() > model::limits::lines) {
      return model::refusal(Code::bad_argument, "an offer has at most ", model::limits::lines, " items, not ",
                            items.size());
    }
    if (terms.bound && side == Side::sell) return Error(Code::bad_argument, "only a buy can be bound");
    const model::Asker asker = runtime::asker_of(player, terms.with_quality(1));
    if (const Result<void> checked = runtime::check_asker(engine, asker); !checked) return checked.error();
    Offer made;
    made.lines.reserve(items.size());
    for (const Item item : items) {
      if (!handles.owns(item)) return runtime::bad_handle("item", item);
      made.lines.push_back({item});
    }
    core_->offers().hold(engine, side, asker, made);
    return made;
  });
}

Result<Receipt> Economy::take(const Offer& offer, const std::vector<Line>& cart, const Terms& terms) {
  const auto trade = [&](model::Engine& engine) -> Result<Receipt> {
    auto lines = lines_of(core_->handles(), cart, terms.quality);
    if (!lines) return lines.error();
    return core_->offers().take(engine, offer.number, {.limit = terms.limit, .id = terms.id}, *lines);
  };
  return core_->record(trade, terms.id);
}

Result<Receipt> Economy::refund(std::string_view id, std::optional<std::int64_t> units,
                                const Reason& reason) {
  return core_->record([&](model::Engine& engine) { return engine.refund(id, units, reason); });
}

}  // namespace ducat
