// Trades, refunds and buy-backs.
#include <new>

#include "c_api/bills.hpp"
#include "c_api/callbacks.hpp"

using namespace ducat;
using namespace ducat::c_api;

namespace {

/// `keep_bill` says where the bill lives.
template <class KeepBill>
ducat_receipt flatten_receipt(Receipt& done, KeepBill keep_bill) {
  ducat_receipt receipt{
      .size = sizeof receipt, .total = done.total, .event = done.event, .duplicate = done.duplicate};
  try {
    receipt.bill = &keep_bill(KeptBill{std::move(done.bill)}).flatten();
  } catch (const std::bad_alloc&) {
    receipt.bill = nullptr;  // the trade has happened, so it must not look refused
  }
  return receipt;
}

template <auto function, class Trade>
ducat_code with_receipt(ducat_economy economy, ducat_receipt* receipt, Trade trade) {
  return with_economy(economy, [&](Economy& open) {
    const Structs out(receipt, "receipt");
    return report(trade(open),
                  [&](Receipt& done) { out.write(flatten_receipt(done, keep<function, KeptBill>)); });
  });
}

OnReceipt to_callback(ducat_on_receipt done, void* user) {
  return [tell = required(done, "done"), user](Result<Receipt> outcome) {
    if (!outcome) return call_host(tell, user, to_code(outcome.code()), nullptr, outcome.error().message());
    KeptBill kept;
    const ducat_receipt receipt =
        flatten_receipt(*outcome, [&](KeptBill bill) -> KeptBill& { return kept = std::move(bill); });
    call_host(tell, user, to_code(Code::ok), &receipt, "");
  };
}

std::optional<std::int64_t> unless_all(std::int64_t units) {
  return units == DUCAT_ALL_UNITS ? std::nullopt : std::optional(units);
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
  return with_receipt<ducat_buy>(economy, receipt, [&](Economy& open) {
    return open.buy(Player{player.bits}, Item{item.bits}, quantity, to_terms(terms));
  });
}

ducat_code ducat_sell(ducat_economy economy, ducat_player player, ducat_item item, int64_t quantity,
                      const ducat_terms* terms, ducat_receipt* receipt) {
  return with_receipt<ducat_sell>(economy, receipt, [&](Economy& open) {
    return open.sell(Player{player.bits}, Item{item.bits}, quantity, to_terms(terms));
  });
}

ducat_code ducat_buy_cart(ducat_economy economy, ducat_player player, const ducat_line* cart, size_t count,
                          const ducat_terms* terms, ducat_receipt* receipt) {
  return with_receipt<ducat_buy_cart>(economy, receipt, [&](Economy& open) {
    return open.buy(Player{player.bits}, to_cart(cart, count), to_terms(terms));
  });
}

ducat_code ducat_sell_cart(ducat_economy economy, ducat_player player, const ducat_line* cart, size_t count,
                           const ducat_terms* terms, ducat_receipt* receipt) {
  return with_receipt<ducat_sell_cart>(economy, receipt, [&](Economy& open) {
    return open.sell(Player{player.bits}, to_cart(cart, count), to_terms(terms));
  });
}

ducat_code ducat_take(ducat_economy economy, ducat_offer offer, const ducat_line* cart, size_t count,
                      const ducat_terms* terms, ducat_receipt* receipt) {
  return with_receipt<ducat_take>(economy, receipt, [&](Economy& open) {
    return open.take(Offer{.number = offer.bits}, to_cart(cart, count), to_terms(terms));
  });
}

ducat_code ducat_refund(ducat_economy economy, const char* id, int64_t units, const ducat_reason* reason,
                        ducat_receipt* receipt) {
  return with_receipt<ducat_refund>(economy, receipt, [&](Economy& open) {
    return open.refund(required(id, "id"), unless_all(units), to_reason(reason));
  });
}

ducat_code ducat_buy_back(ducat_economy economy, const char* id, int64_t units, const int64_t* wallet,
                          ducat_receipt* receipt) {
  return with_receipt<ducat_buy_back>(economy, receipt, [&](Economy& open) {
    return open.buy_back(required(id, "id"), unless_all(units), unless_null(wallet));
  });
}

ducat_code ducat_find_receipt(ducat_economy economy, const char* id, ducat_receipt* receipt) {
  return with_receipt<ducat_find_receipt>(economy, receipt,
                                          [&](Economy& open) { return open.receipt(required(id, "id")); });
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
