// Players pick goods up, are told their bill, and pay at the shop's mat.
#include <math.h>
#include <stdlib.h>

#include "shared.h"

// Crossfire's own. They are static in shop.c, which includes this file.
float shop_buy_multiplier(int charisma);
float shop_bargain_multiplier(int level);

enum { BASKET_LINES = 2048 };  // the most that an order has

// Crossfire's prices cannot refuse. It shows this one as an unimaginable sum, and nobody can pay it.
static const uint64_t not_for_sale = (uint64_t)1 << 50;

typedef struct basket {
  ducat_terms terms;
  size_t count;
  ducat_line lines[BASKET_LINES];
  object* goods[BASKET_LINES];
} basket;

// Of one player at a time.
static basket baskets[BASKETS];
// What ducat has sold and Crossfire is about to charge for.
static const object* charged_goods;
static int64_t charged_total;

static double haggling_of(object* buyer) {
  const object* const skill = find_skill_by_number(buyer, SK_BARGAINING);
  return fmax(0.5, shop_buy_multiplier(buyer->stats.Cha) * shop_bargain_multiplier(skill ? skill->level : 0));
}

static basket* basket_for(const object* goods) {
  const bool is_fixed = goods->type == GEM || object_get_value(goods, "price_adjustment_buy") != NULL;
  return &baskets[is_fixed ? BASKET_FIXED : BASKET_HAGGLED];
}

static void empty_baskets(object* buyer) {
  for (int kind = 0; kind < BASKETS; ++kind) {
    baskets[kind].count = 0;
    baskets[kind].terms = economy_terms(buyer);
    baskets[kind].terms.flags = DUCAT_HAS_MODIFIER;
    baskets[kind].terms.modifier = kind == BASKET_HAGGLED ? haggling_of(buyer) : 1;
  }
}

// What is free is left to Crossfire.
static void add_to_basket(object* goods, object* buyer) {
  basket* const order = basket_for(goods);
  const uint64_t worth = shop_price_buy(goods, buyer);
  if (worth == 0 || order->count == BASKET_LINES) return;
  order->goods[order->count] = goods;
  order->lines[order->count++] = economy_line(goods, (double)worth / order->terms.modifier);
}

// Oldest first, so that taking more does not change what the earlier goods cost.
static void add_unpaid(object* holder, object* buyer) {
  object* each = holder->inv;
  while (each != NULL && each->below != NULL) each = each->below;
  for (; each != NULL; each = each->above) {
    add_unpaid(each, buyer);
    if (QUERY_FLAG(each, FLAG_UNPAID) && each->type != MONEY) add_to_basket(each, buyer);
  }
}

static bool has_unpaid(const object* holder, bool only_coins) {
  for (const object* each = holder->inv; each != NULL; each = each->below) {
    if (QUERY_FLAG(each, FLAG_UNPAID) && (!only_coins || each->type == MONEY)) return true;
    if (has_unpaid(each, only_coins)) return true;
  }
  return false;
}

// Returns a hash of all that the bill depends on, but for ducat's prices. It is 0 with nothing to pay for.
static uint64_t fill_baskets(object* buyer) {
  empty_baskets(buyer);
  add_unpaid(buyer, buyer);
  uint64_t hash = 0;
  for (const basket* order = baskets; order < baskets + BASKETS; ++order) {
    for (const ducat_line* line = order->lines; line < order->lines + order->count; ++line) {
      const double worth = line->base_price * order->terms.modifier * (double)line->quantity;
      const uint64_t parts[] = {order->terms.vendor.bits, line->item.bits, line->quantity, llround(worth)};
      for (size_t at = 0; at < sizeof parts / sizeof *parts; ++at) hash = (hash + parts[at]) * 0x100000001b3;
    }
  }
  return baskets[BASKET_HAGGLED].count + baskets[BASKET_FIXED].count == 0 ? 0 : hash | 1;
}

// Tells the player of a refusal, and then leaves totals that no price is within.
static bool price_baskets(object* buyer, told_bill* bill) {
  for (int kind = 0; kind < BASKETS; ++kind) {
    const basket* const order = &baskets[kind];
    if (order->count == 0) continue;
    const ducat_code code = ducat_quote_cart(game_economy, DUCAT_BUY, economy_player(buyer->name),
                                             order->lines, order->count, &order->terms, &bill->totals[kind]);
    if (code == DUCAT_OK) continue;
    economy_tell_refusal(buyer, code);
    bill->totals[BASKET_HAGGLED] = bill->totals[BASKET_FIXED] = -1;
    return false;
  }
  return true;
}

static int64_t sum_of(const told_bill* bill) {
  return bill->totals[BASKET_HAGGLED] + bill->totals[BASKET_FIXED];
}

// On success the purse owes the receipt's total.
static ducat_code buy_basket(basket* order, object* buyer, visitor* guest, ducat_receipt* receipt) {
  order->terms.flags |= DUCAT_HAS_WALLET;
  order->terms.wallet = (int64_t)query_money(buyer);
  const ducat_code code = ducat_buy_cart(game_economy, economy_player(buyer->name), order->lines,
                                         order->count, &order->terms, receipt);
  if (code == DUCAT_OK) purses_note_trade(guest, -receipt->total, receipt->event);
  return code;
}

static void hand_over(object* goods, object* buyer, int64_t total) {
  charged_goods = goods;
  charged_total = total;
  pay_for_item(goods, buyer);
  charged_goods = NULL;
  CLEAR_FLAG(goods, FLAG_UNPAID);
  CLEAR_FLAG(goods, FLAG_PLAYER_SOLD);
  esrv_update_item(UPD_FLAGS | UPD_NAME, buyer, goods);
  char name[MAX_BUF];
  query_name(goods, name, sizeof name);
  char* const sum = cost_str((uint64_t)total);
  draw_ext_info_format(NDI_UNIQUE, 0, buyer, MSG_TYPE_SHOP, MSG_TYPE_SHOP_PAYMENT, "You paid %s for %s.", sum,
                       name);
  free(sum);
}

// Maps' scripts run only once all is paid: they may take the player's money, destroy goods or ask for prices.
static void announce_bought(object* buyer, const size_t* counts) {
  struct {
    object* goods;
    tag_t tag;
  } bought[BASKETS * BASKET_LINES];
  size_t count = 0;
  for (int kind = 0; kind < BASKETS; ++kind) {
    for (size_t at = 0; at < counts[kind]; ++at, ++count) {
      bought[count].goods = baskets[kind].goods[at];
      bought[count].tag = baskets[kind].goods[at]->count;
    }
  }
  for (size_t at = 0; at < count; ++at) {
    object* const goods = bought[at].goods;
    if (!object_was_destroyed(goods, bought[at].tag))
      execute_event(goods, EVENT_BOUGHT, buyer, NULL, NULL, SCRIPT_FIX_ALL);
  }
  for (size_t at = 0; at < count; ++at) {
    if (!object_was_destroyed(bought[at].goods, bought[at].tag)) object_merge(bought[at].goods, NULL);
  }
}

static bool pay_bill(object* buyer, visitor* guest) {
  size_t counts[BASKETS] = {0};
  ducat_code code = DUCAT_OK;
  for (int kind = 0; kind < BASKETS && code == DUCAT_OK; ++kind) {
    basket* const order = &baskets[kind];
    if (order->count == 0) continue;
    order->terms.flags |= DUCAT_HAS_LIMIT;
    order->terms.limit = guest->bill.totals[kind];
    ducat_receipt receipt = {.size = sizeof receipt};
    code = buy_basket(order, buyer, guest, &receipt);
    if (code != DUCAT_OK) {
      economy_tell_refusal(buyer, code);
      break;
    }
    if (receipt.bill == NULL) fatal(OUT_OF_MEMORY);
    counts[kind] = order->count;
    for (size_t at = 0; at < order->count; ++at) hand_over(order->goods[at], buyer, receipt.bill->lines[at]);
  }
  announce_bought(buyer, counts);
  return code == DUCAT_OK;
}

uint64_t buying_show(const object* goods, object* buyer) {
  if (shop_price_buy(goods, buyer) == 0) return 0;
  fill_baskets(buyer);
  basket* const order = basket_for(goods);
  size_t at = 0;
  while (at < order->count && order->goods[at] != goods) ++at;
  if (at == order->count) add_to_basket((object*)goods, buyer);
  if (at == order->count) return not_for_sale;
  ducat_bill bill = {.size = sizeof bill};
  const ducat_code code = ducat_quote_bill(game_economy, DUCAT_BUY, economy_player(buyer->name), order->lines,
                                           at + 1, &order->terms, &bill);
  if (code == DUCAT_OK) return (uint64_t)bill.lines[at];
  economy_tell_refusal(buyer, code);
  return not_for_sale;
}

void buying_update_bill(object* buyer) {
  visitor* const guest = purses_visitor(buyer);
  if (guest == NULL || buyer->map == NULL) return;
  const uint64_t contents = has_unpaid(buyer, false) ? fill_baskets(buyer) : 0;
  if (contents == guest->bill.contents) return;
  guest->bill = (told_bill){.contents = contents};
  if (contents != 0 && price_baskets(buyer, &guest->bill))
    economy_tell_sum(buyer, "Your bill comes to %s.", sum_of(&guest->bill));
}

int buying_check_out(object* buyer) {
  // Crossfire would take them as payment.
  if (has_unpaid(buyer, true)) {
    draw_ext_info(NDI_UNIQUE, 0, buyer, MSG_TYPE_SHOP, MSG_TYPE_SHOP_PAYMENT,
                  "Put back the shop's coins first.");
    return false;
  }
  told_bill bill = {.contents = fill_baskets(buyer)};
  if (bill.contents == 0) return true;
  visitor* const guest = purses_visitor(buyer);
  if (guest == NULL || !price_baskets(buyer, &bill)) return false;
  if (bill.contents != guest->bill.contents ||
      bill.totals[BASKET_HAGGLED] > guest->bill.totals[BASKET_HAGGLED] ||
      bill.totals[BASKET_FIXED] > guest->bill.totals[BASKET_FIXED]) {
    guest->bill = bill;
    economy_tell_sum(buyer, "Your bill now comes to %s. Step on the mat again to pay it.", sum_of(&bill));
    return false;
  }
  const int64_t lacking = sum_of(&bill) - (int64_t)query_money(buyer);
  if (lacking > 0) {
    economy_tell_sum(buyer, "You are %s short of your bill.", lacking);
    return false;
  }
  // Goods past a full basket get a bill of their own.
  return pay_bill(buyer, guest) && fill_baskets(buyer) == 0;
}

uint64_t buying_charge(object* goods, object* buyer) {
  if (goods == charged_goods) return (uint64_t)charged_total;
  if (shop_price_buy(goods, buyer) == 0) return 0;
  // A script has the player pay for one thing.
  visitor* const guest = purses_visitor(buyer);
  if (guest == NULL) return not_for_sale;
  empty_baskets(buyer);
  add_to_basket(goods, buyer);
  ducat_receipt receipt = {.size = sizeof receipt};
  const ducat_code code = buy_basket(basket_for(goods), buyer, guest, &receipt);
  if (code == DUCAT_OK) return (uint64_t)receipt.total;
  if (code != DUCAT_CANNOT_AFFORD) economy_tell_refusal(buyer, code);
  return not_for_sale;
}
