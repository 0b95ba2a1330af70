/* Trades, offers and refunds. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "lua/call.h"

static int push_receipt(Call* call, const ducat_receipt* receipt) {
  lua_createtable(call->lua, 0, 3);
  set_whole(call->lua, "total", receipt->total);
  set_whole(call->lua, "event", receipt->event);
  set_flag(call->lua, "duplicate", receipt->duplicate);
  return 1;
}

static int trade(Call* call, ducat_side side) {
  const ducat_player player = read_player(call, 2);
  const Order order = read_order(call, 3);
  ducat_receipt receipt = {.size = sizeof receipt};
  if (order.cart != NULL) {
    ASK(call, (side == DUCAT_BUY ? ducat_buy_cart : ducat_sell_cart)(call->economy, player, order.cart,
                                                                     order.count, &order.terms, &receipt));
  } else {
    ASK(call, (side == DUCAT_BUY ? ducat_buy : ducat_sell)(call->economy, player, order.single.item,
                                                           order.single.quantity, &order.terms, &receipt));
  }
  return push_receipt(call, &receipt);
}

static int buy_method(Call* call) { return trade(call, DUCAT_BUY); }

static int sell_method(Call* call) { return trade(call, DUCAT_SELL); }

static int offer_method(Call* call) {
  lua_State* lua = call->lua;
  const ducat_side side = read_side(call, 2);
  const ducat_player player = read_player(call, 3);
  const size_t count = expect_list(call, 4, "the items");
  const ducat_terms terms = read_terms(call, 5);
  ducat_offer_line* lines = scratch(call, count, sizeof *lines);
  for (size_t at = 0; at < count; ++at) {
    lua_rawgeti(lua, 4, (int)at + 1);
    lines[at] = (ducat_offer_line){.size = sizeof *lines, .item = read_item(call, -1)};
    lua_pop(lua, 1);
  }
  ducat_offer offer = {0};
  if (!ASK(call, ducat_make_offer(call->economy, side, player, lines, count, &terms, &offer))) return 0;

  char digits[24];
  snprintf(digits, sizeof digits, "%" PRIu64, offer.bits);
  lua_newtable(lua);
  set_text(lua, "number", digits);
  if (count > 0) set_seconds(lua, "expires", lines[0].expires_ms);
  lua_newtable(lua);
  for (size_t at = 0; at < count; ++at) {
    lua_newtable(lua);
    lua_rawgeti(lua, 4, (int)at + 1);
    lua_setfield(lua, -2, "item");
    set_price(lua, "price", "code", lines[at].code, lines[at].price);
    set_whole(lua, "quantity", lines[at].quantity);
    append(lua);
  }
  lua_setfield(lua, -2, "lines");
  return 1;
}

static ducat_offer read_offer(Call* call, int index) {
  expect_table(call, index, "an offer");
  const char* number = text_field(call, index, "number");
  luaL_argcheck(call->lua, number != NULL, index, "not an offer");
  return (ducat_offer){strtoull(number, NULL, 10)};
}

static const ducat_line* lines_of(const Order* order) {
  return order->cart != NULL ? order->cart : &order->single;
}

static int take_method(Call* call) {
  const ducat_offer offer = read_offer(call, 2);
  const Order order = read_order(call, 3);
  ducat_receipt receipt = {.size = sizeof receipt};
  ASK(call, ducat_take(call->economy, offer, lines_of(&order), order.count, &order.terms, &receipt));
  return push_receipt(call, &receipt);
}

/* Takes `offer` if there is one, and else trades on that side. Pushes the ticket. */
static int send_order(Call* call, const ducat_offer* offer, ducat_side side, ducat_player player) {
  const Order order = read_order(call, 3);
  Outcome* outcome = outcome_expect(&call->self->outcomes);
  if (outcome == NULL) return luaL_error(call->lua, "ducat: out of memory");
  const int64_t ticket = outcome->ticket;
  if (offer != NULL) {
    ASK(call, ducat_take_async(call->economy, *offer, lines_of(&order), order.count, &order.terms,
                               outcome_arrive, outcome));
  } else {
    ASK(call,
        (side == DUCAT_BUY ? ducat_buy_async : ducat_sell_async)(
            call->economy, player, lines_of(&order), order.count, &order.terms, outcome_arrive, outcome));
  }
  if (call->code != DUCAT_OK) free(outcome);
  push_whole(call->lua, ticket);
  return 1;
}

static int trade_async(Call* call, ducat_side side) {
  /* A cached handle that has gone stale would show only in the outcome, too late to repeat the call. */
  return send_order(call, NULL, side, read_player_afresh(call, 2));
}

static int buy_async_method(Call* call) { return trade_async(call, DUCAT_BUY); }

static int sell_async_method(Call* call) { return trade_async(call, DUCAT_SELL); }

static int take_async_method(Call* call) {
  const ducat_offer offer = read_offer(call, 2);
  return send_order(call, &offer, DUCAT_BUY, (ducat_player){0});
}

static int next_outcome_method(Call* call) {
  lua_State* lua = call->lua;
  if (!may_read_inboxes(call)) return 0;
  Outcome outcome;
  if (!outcomes_take(&call->self->outcomes, &outcome)) {
    lua_pushnil(lua);
    return 1;
  }
  lua_newtable(lua);
  set_whole(lua, "ticket", outcome.ticket);
  if (outcome.code == DUCAT_OK) {
    push_receipt(call, &outcome.receipt);
    lua_setfield(lua, -2, "receipt");
  } else {
    set_text(lua, "message", outcome.message);
    set_text(lua, "code", ducat_code_name(outcome.code));
  }
  return 1;
}

static int refund_method(Call* call) {
  const char* id = read_text(call, 2, "id");
  const int64_t units = lua_isnil(call->lua, 3) ? DUCAT_ALL_UNITS : read_whole(call, 3, "units");
  const ducat_reason reason = read_reason(call, 4);
  ducat_receipt receipt = {.size = sizeof receipt};
  ASK(call, ducat_refund(call->economy, id, units, &reason, &receipt));
  return push_receipt(call, &receipt);
}

static int receipt_method(Call* call) {
  const char* id = read_text(call, 2, "id");
  ducat_receipt receipt = {.size = sizeof receipt};
  ASK(call, ducat_find_receipt(call->economy, id, &receipt));
  return push_receipt(call, &receipt);
}

const Method trade_methods[] = {{"buy", buy_method},
                                {"sell", sell_method},
                                {"offer", offer_method},
                                {"take", take_method},
                                {"refund", refund_method},
                                {"receipt", receipt_method},
                                {"buy_async", buy_async_method},
                                {"sell_async", sell_async_method},
                                {"take_async", take_async_method},
                                {"next_outcome", next_outcome_method},
                                {NULL, NULL}};
