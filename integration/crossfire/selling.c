// Players examine goods to hear an offer, and drop them to sell. Crossfire has no haggling on this side.
#include "shared.h"

// A part that is split off has a tag of its own.
static tag_t dropped_stack;
static bool is_sale_refused;

static told_offer* find_offer(visitor* guest, tag_t stack) {
  for (told_offer* offer = guest->offers; offer < guest->offers + OFFERS_KEPT; ++offer) {
    if (offer->stack == stack) return offer;
  }
  return NULL;
}

// A part of what was examined must fetch its share.
static int64_t promised(const told_offer* offer, const object* goods) {
  if (offer == NULL) return 0;
  if (NROF(goods) >= offer->quantity) return offer->total;
  return (int64_t)((double)offer->total * NROF(goods) / offer->quantity);
}

static uint64_t make_offer(const object* goods, tag_t stack, object* seller) {
  const uint64_t worth = shop_price_sell(goods, seller);
  visitor* const guest = purses_visitor(seller);
  if (worth == 0 || guest == NULL) return 0;
  const ducat_terms terms = economy_terms(seller);
  const ducat_line line = economy_line(goods, (double)worth);
  int64_t total = 0;
  const ducat_code code =
      ducat_quote_cart(game_economy, DUCAT_SELL, economy_player(seller->name), &line, 1, &terms, &total);
  if (code != DUCAT_OK) {
    economy_tell_refusal(seller, code);
    return 0;
  }
  told_offer* offer = find_offer(guest, stack);
  if (offer == NULL) offer = &guest->offers[guest->next_offer++ % OFFERS_KEPT];
  *offer = (told_offer){stack, NROF(goods), total};
  return (uint64_t)total;
}

uint64_t selling_show(const object* goods, object* seller) { return make_offer(goods, goods->count, seller); }

void selling_expect(object* seller, const object* stack) {
  purses_expect(seller, "dropped");
  dropped_stack = stack->count;
}

uint64_t selling_pay(object* goods, object* seller) {
  const uint64_t worth = shop_price_sell(goods, seller);
  visitor* const guest = purses_visitor(seller);
  if (worth == 0 || guest == NULL) return 0;
  told_offer* const offer = find_offer(guest, dropped_stack);
  const int64_t least = promised(offer, goods);
  ducat_terms terms = economy_terms(seller);
  terms.flags = DUCAT_HAS_LIMIT;
  // Crossfire takes 0 for no sale.
  terms.limit = least > 0 ? least : 1;
  const ducat_line line = economy_line(goods, (double)worth);
  ducat_receipt receipt = {.size = sizeof receipt};
  const ducat_code code =
      ducat_sell_cart(game_economy, economy_player(seller->name), &line, 1, &terms, &receipt);
  if (code == DUCAT_OK) {
    if (offer != NULL) *offer = (told_offer){0};
    purses_note_trade(guest, receipt.total, receipt.event);
    return (uint64_t)receipt.total;
  }
  if (code != DUCAT_PRICE_CHANGED) {
    economy_tell_refusal(seller, code);
    is_sale_refused = true;
  } else if (least > 0) {
    economy_tell_sum(seller, "The offer has fallen to %s.",
                     (int64_t)make_offer(goods, dropped_stack, seller));
    is_sale_refused = true;
  }
  return 0;
}

void selling_drop(object* goods, object* seller) {
  is_sale_refused = false;
  sell_item(goods, seller);
  if (!is_sale_refused) return;
  // On the floor, anyone could take them.
  object_remove(goods);
  object_insert_in_ob(goods, seller);
}
