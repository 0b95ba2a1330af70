// Trades, offers and refunds.
#include "c_api/callbacks.hpp"
#include "c_api/values.hpp"

using namespace ducat;
using namespace ducat::c_api;

namespace {

template <class Trade>
ducat_code with_receipt(ducat_economy economy, ducat_receipt* receipt, Trade trade) {
  return with_economy(economy, [&](Economy& open) {
    const Structs out(receipt, "receipt");
    return report(trade(open), [&](const Receipt& done) {
      out.write({.total = done.total, .event = done.event, .duplicate = done.duplicate});
    });
  });
}

OnReceipt to_callback(ducat_on_receipt done, void* user) {
  return [tell = required(done, "done"), user](const Result<Receipt>& outcome) {
    if (!outcome) return call_host(tell, user, to_code(outcome.code()), nullptr, outcome.error().message());
    const ducat_receipt receipt{.size = sizeof receipt,
                                .total = outcome->total,
                                .event = outcome->event,
                                .duplicate = outcome->duplicate};
    call_host(tell, user, to_code(Code::ok), &receipt, "");
  };
}

template <class Struct>
ducat_code initialise(Struct* given, size_t size, const char* name, const Struct& value) {
  return guarded([&]() -> ducat_code {
    check_size<Struct>(size, name);
    required(given, name)->size = size;
    Structs(given, name).write(value);
    return DUCAT_OK;
  });
}

}  // namespace

ducat_code ducat_default_terms(ducat_terms* terms, size_t size) {
  return initialise(terms, size, "terms", {});
}

ducat_code ducat_make_line(ducat_line* line, size_t size, ducat_item item, int64_t quantity) {
  return initialise(line, size, "line", {.item = item, .quantity = quantity});
}

ducat_code ducat_buy(ducat_economy economy, ducat_player player, ducat_item item, int64_t quantity,
                     const ducat_terms* terms, ducat_receipt* receipt) {
  return with_receipt(economy, receipt, [&](Economy& open) {
    return open.buy(Player{player.bits}, Item{item.bits}, quantity, to_terms(terms));
  });
}

ducat_code ducat_sell(ducat_economy economy, ducat_player player, ducat_item item, int64_t quantity,
                      const ducat_terms* terms, ducat_receipt* receipt) {
  return with_receipt(economy, receipt, [&](Economy& open) {
    return open.sell(Player{player.bits}, Item{item.bits}, quantity, to_terms(terms));
  });
}

ducat_code ducat_buy_cart(ducat_economy economy, ducat_player player, const ducat_line* cart, size_t count,
                          const ducat_terms* terms, ducat_receipt* receipt) {
  return with_receipt(economy, receipt, [&](Economy& open) {
    return open.buy(Player{player.bits}, to_cart(cart, count), to_terms(terms));
  });
}

ducat_code ducat_sell_cart(ducat_economy economy, ducat_player player, const ducat_line* cart, size_t count,
                           const ducat_terms* terms, ducat_receipt* receipt) {
  return with_receipt(economy, receipt, [&](Economy& open) {
    return open.sell(Player{player.bits}, to_cart(cart, count), to_terms(terms));
  });
}

ducat_code ducat_make_offer(ducat_economy economy, ducat_side side, ducat_player player,
                            ducat_offer_line* lines, size_t count, const ducat_terms* terms,
                            ducat_offer* offer) {
  return with_economy(economy, [&](Economy& open) {
    required(offer, "offer");
    const Structs rows(lines, "lines", count);
    std::vector<Item> items(count);
    for (size_t index = 0; index < count; ++index) items[index] = {rows.read(index).item.bits};
    return report(open.offer(to_side(side), Player{player.bits}, items, to_terms(terms)),
                  [&](const Offer& made) {
                    offer->bits = made.number;
                    for (size_t index = 0; index < count; ++index) {
                      const OfferLine& line = made.lines.at(index);
                      rows.write({.item = {line.item.bits},
                                  .price = line.price.total,
                                  .quantity = line.quantity,
                                  .expires_ms = to_ms(made.expires),
                                  .code = to_code(line.price.code)},
                                 index);
                    }
                  });
  });
}

ducat_code ducat_take(ducat_economy economy, ducat_offer offer, const ducat_line* cart, size_t count,
                      const ducat_terms* terms, ducat_receipt* receipt) {
  return with_receipt(economy, receipt, [&](Economy& open) {
    return open.take(Offer{.number = offer.bits}, to_cart(cart, count), to_terms(terms));
  });
}

ducat_code ducat_refund(ducat_economy economy, const char* id, int64_t units, const ducat_reason* reason,
                        ducat_receipt* receipt) {
  return with_receipt(economy, receipt, [&](Economy& open) {
    return open.refund(required(id, "id"), units == DUCAT_ALL_UNITS ? std::nullopt : std::optional(units),
                       to_reason(reason));
  });
}

ducat_code ducat_find_receipt(ducat_economy economy, const char* id, ducat_receipt* receipt) {
  return with_receipt(economy, receipt, [&](Economy& open) { return open.receipt(required(id, "id")); });
}

ducat_code ducat_buy_async(ducat_economy economy, ducat_player player, const ducat_line* cart, size_t count,
                           const ducat_terms* terms, ducat_on_receipt done, void* user) {
  return with_economy(economy, [&](Economy& open) {
    return report(
        open.buy_async(Player{player.bits}, to_cart(cart, count), to_terms(terms), to_callback(done, user)));
  });
}

ducat_code ducat_sell_async(ducat_economy economy, ducat_player player, const ducat_line* cart, size_t count,
                            const ducat_terms* terms, ducat_on_receipt done, void* user) {
  return with_economy(economy, [&](Economy& open) {
    return report(
        open.sell_async(Player{player.bits}, to_cart(cart, count), to_terms(terms), to_callback(done, user)));
  });
}

ducat_code ducat_take_async(ducat_economy economy, ducat_offer offer, const ducat_line* cart, size_t count,
                            const ducat_terms* terms, ducat_on_receipt done, void* user) {
  return with_economy(economy, [&](Economy& open) {
    return report(open.take_async(Offer{.number = offer.bits}, to_cart(cart, count), to_terms(terms),
                                  to_callback(done, user)));
  });
}
