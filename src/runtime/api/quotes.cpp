// Prices.
#include "runtime/api/arguments.hpp"

namespace ducat {

using runtime::bad_handle;
using runtime::id_of;
using runtime::Stranger;

namespace {

/// A refusal's message takes longer than a price, so the engine is asked for it only then.
Result<Quote> quote_line(const runtime::Handles& handles, const model::Engine& engine, Side side,
                         Player player, Item item, std::int64_t quantity, const Terms& terms) {
  if (!owns_party(handles, player, terms, Stranger::allowed)) return party_error(handles, player, terms);
  if (!handles.owns(item)) return bad_handle("item", item);
  if (!terms.limit && !terms.wallet && !terms.bound && !terms.flat) {
    const bool is_usual = terms.vendor && quantity == 1 && !terms.market && !terms.listing &&
                          !terms.base_price && terms.modifier == 1 && terms.quality == 1;
    const Price price = is_usual
                            ? engine.vendor_price(side, id_of(item), id_of(player), id_of(terms.vendor))
                            : engine.price(side, id_of(item), runtime::asker_of(player, terms), quantity);
    if (price) return Quote{price.total};
  }
  if (!runtime::limit_suits(side, terms)) return runtime::limit_error(side);
  const model::OrderLine line = runtime::line_of(item, quantity, terms);
  return engine.quote(runtime::order_of(side, player, {&line, 1}, terms));
}

/// It is kept out of line, so that the common quote needs almost no stack.
[[gnu::noinline]] Result<Quote> quote_with_message(const Economy& economy, Side side, Player player,
                                                   Item item, std::int64_t quantity) {
  return economy.quote(side, player, item, quantity, {});
}

}  // namespace

Result<Quote> Economy::quote(Side side, Player player, Item item, std::int64_t quantity) const {
  runtime::Core& core = *core_;
  if (core.handles().owns(item) && core.handles().owns_or_empty(player)) [[likely]] {
    const Price price = core.read_price([&](const model::Engine& engine) {
      return quantity == 1 ? engine.default_price(side, id_of(item), id_of(player))
                           : engine.price(side, id_of(item), {id_of(player)}, quantity);
    });
    if (price) [[likely]]
      return Quote{price.total};
  }
  return quote_with_message(*this, side, player, item, quantity);
}

Result<Quote> Economy::quote(Side side, Player player, Item item, std::int64_t quantity,
                             const Terms& terms) const {
  return core_->read([&](const model::Engine& engine) {
    return quote_line(core_->handles(), engine, side, player, item, quantity, terms);
  });
}

Result<Quote> Economy::quote(Side side, Player player, const std::vector<Line>& cart,
                             const Terms& terms) const {
  const Result<Bill> whole = bill(side, player, cart, terms);
  return whole ? Result<Quote>(Quote{whole->totals[0].amount})
               : runtime::guarded([&]() -> Result<Quote> { return whole.error(); });
}

Result<Bill> Economy::bill(Side side, Player player, const std::vector<Line>& cart,
                           const Terms& terms) const {
  return core_->inspect([&](const model::Engine& engine) -> Result<Bill> {
    const Result<void> party = check_party(core_->handles(), engine, player, terms, Stranger::allowed);
    if (!party) return party.error();
    const auto lines = lines_of(core_->handles(), cart, terms);
    if (!lines) return lines.error();
    if (!runtime::limit_suits(side, terms)) return runtime::limit_error(side);
    return engine.bill(runtime::order_of(side, player, *lines, terms));
  });
}

Result<std::size_t> Economy::wares(Player player, Vendor vendor, Ware* list, std::size_t capacity,
                                   const Terms& terms) const {
  return core_->read([&](const model::Engine& engine) -> Result<std::size_t> {
    const runtime::Handles& handles = core_->handles();
    if (list == nullptr && capacity > 0) return model::refusal(Code::bad_argument, "the list is null");
    if (!handles.owns(vendor)) return bad_handle("vendor", vendor);
    if (!owns_party(handles, player, terms, Stranger::allowed)) return party_error(handles, player, terms);
    const model::Asker asker{id_of(player), id_of(terms.market), terms.modifier,
                             terms.quality, terms.bound,         id_of(vendor)};
    if (Result<void> checked = runtime::check_asker(engine, asker); !checked) return checked.error();
    const std::size_t count = engine.wares(asker, {list, capacity});
    for (Ware& ware : std::span(list, std::min(count, capacity))) {
      handles.make(ware.item, id_of(ware.item));
      if (ware.listing) handles.make(ware.listing, id_of(ware.listing));
    }
    return count;
  });
}

Result<std::vector<Ware>> Economy::wares(Player player, Vendor vendor, const Terms& terms) const {
  return runtime::guarded([&]() -> Result<std::vector<Ware>> {
    for (std::vector<Ware> list(64);;) {
      const Result<std::size_t> count = wares(player, vendor, list.data(), list.size(), terms);
      if (!count) return count.error();
      const bool fits = *count <= list.size();
      list.resize(*count);
      if (fits) return list;
    }
  });
}

Result<void> Economy::prices(Player player, ItemPrices* list, std::size_t count, const Terms& terms) const {
  return core_->read([&](const model::Engine& engine) -> Result<void> {
    const runtime::Handles& handles = core_->handles();
    if (list == nullptr && count > 0) return model::refusal(Code::bad_argument, "the list is null");
    if (!owns_party(handles, player, terms, Stranger::allowed)) {
      return party_error(handles, player, terms);
    }
    const model::Asker asker = runtime::asker_of(player, terms);
    if (Result<void> checked = runtime::check_asker(engine, asker); !checked) return checked;
    for (std::size_t i = 0; i < count; ++i) {
      ItemPrices& each = list[i];
      if (!handles.owns(each.item)) return bad_handle("item", each.item);
      engine.price_both(id_of(each.item), asker, each.buy, each.sell,
                        id_of(list[std::min(i + 2, count - 1)].item));
    }
    return {};
  });
}

Result<std::vector<ItemPrices>> Economy::prices(Player player, const std::vector<Item>& items,
                                                const Terms& terms) const {
  return runtime::guarded([&]() -> Result<std::vector<ItemPrices>> {
    std::vector<ItemPrices> list(items.size());
    for (std::size_t index = 0; index < items.size(); ++index) list[index].item = items[index];
    if (const Result<void> priced = prices(player, list.data(), list.size(), terms); !priced)
      return priced.error();
    return list;
  });
}

Result<Explanation> Economy::explain(Side side, Player player, Item item, const Terms& terms) const {
  return core_->inspect([&](const model::Engine& engine) -> Result<Explanation> {
    const Result<void> party = check_party(core_->handles(), engine, player, terms, Stranger::allowed);
    if (!party) return party.error();
    if (!core_->handles().owns(item)) return bad_handle("item", item);
    return engine.explain(side, id_of(item), runtime::asker_of(player, terms));
  });
}

Result<PriceWatch> Economy::watch(Player player, const std::vector<Item>& items, const Terms& terms) const {
  return runtime::guarded([&]() -> Result<PriceWatch> {
    auto seen = prices(player, items, at(terms.vendor).in(terms.market).with_modifier(terms.modifier));
    if (!seen) return seen.error();
    return PriceWatch{std::move(*seen), player, terms.market, terms.modifier, terms.vendor};
  });
}

Result<std::vector<ItemPrices>> Economy::changes(PriceWatch& watch) const {
  return runtime::guarded([&]() -> Result<std::vector<ItemPrices>> {
    std::vector<ItemPrices> fresh = watch.seen;
    const Result<void> priced = prices(watch.player, fresh.data(), fresh.size(),
                                       at(watch.vendor).in(watch.market).with_modifier(watch.modifier));
    if (!priced) return priced.error();
    std::size_t changed = 0;
    for (std::size_t index = 0; index < fresh.size(); ++index) {
      ItemPrices& seen = watch.seen[index];
      if (seen.buy != fresh[index].buy || seen.sell != fresh[index].sell)
        fresh[changed++] = seen = fresh[index];
    }
    fresh.resize(changed);
    return fresh;
  });
}

}  // namespace ducat
