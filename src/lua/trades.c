/* Trades, refunds and buy-backs. */
#include <stdlib.h>

#include "lua/call.h"

static void push_receipt_table(lua_State* lua, const ducat_receipt* receipt) {
  lua_createtable(lua, 0, 6);
  set_whole(lua, "total", receipt->total);
  set_whole(lua, "event", receipt->event);
  set_flag(lua, "duplicate", receipt->duplicate);
  if (receipt->bill != NULL) set_bill(lua, receipt->bill);
}

static int build_receipt(lua_State* lua) {
  push_receipt_table(lua, lua_touserdata(lua, 1));
  return 1;
}

static int push_receipt(Call* call, ducat_receipt* receipt) {
  return call->code == DUCAT_OK ? push_reply(call, build_receipt, receipt) : 0;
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

static ducat_offer read_offer(Call* call, int index) {
  expect_table(call, index, "an offer");
  const char* number = text_field(call, index, "number");
  luaL_argcheck(call->lua, number != NULL, index, "not an offer");
  return (ducat_offer){strtoull(number, NULL, 10)};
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

static int buy_async_method(Call* call) { return send_order(call, NULL, DUCAT_BUY, read_player(call, 2)); }

static int sell_async_method(Call* call) { return send_order(call, NULL, DUCAT_SELL, read_player(call, 2)); }

static int take_async_method(Call* call) {
  const ducat_offer offer = read_offer(call, 2);
  return send_order(call, &offer, DUCAT_BUY, (ducat_player){0});
}

static int build_outcome(lua_State* lua) {
  const Outcome* outcome = lua_touserdata(lua, 1);
  lua_newtable(lua);
  set_whole(lua, "ticket", outcome->ticket);
  if (outcome->code == DUCAT_OK) {
    push_receipt_table(lua, &outcome->receipt);
    lua_setfield(lua, -2, "receipt");
  } else {
    set_text(lua, "message", outcome->message);
    set_text(lua, "code", ducat_code_name(outcome->code));
  }
  return 1;
}

static int next_outcome_method(Call* call) {
  if (!may_read_inboxes(call)) return 0;
  Outcome* outcome = outcomes_take(&call->self->outcomes);
  if (outcome != NULL) return push_reply(call, build_outcome, outcome);
  lua_pushnil(call->lua);
  return 1;
}

static int64_t read_units(Call* call, int index) {
  return lua_isnil(call->lua, index) ? DUCAT_ALL_UNITS : read_whole(call, index, "units");
}

static int refund_method(Call* call) {
  const char* id = read_text(call, 2, "id");
  const int64_t units = read_units(call, 3);
  const ducat_reason reason = read_reason(call, 4);
  ducat_receipt receipt = {.size = sizeof receipt};
  ASK(call, ducat_refund(call->economy, id, units, &reason, &receipt));
  return push_receipt(call, &receipt);
}

static int buy_back_method(Call* call) {
  const char* id = read_text(call, 2, "id");
  const int64_t units = read_units(call, 3);
  const bool has_wallet = !lua_isnil(call->lua, 4);
  const int64_t wallet = has_wallet ? read_whole(call, 4, "wallet") : 0;
  ducat_receipt receipt = {.size = sizeof receipt};
  ASK(call, ducat_buy_back(call->economy, id, units, has_wallet ? &wallet : NULL, &receipt));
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

                                {"take", take_method},
                                {"refund", refund_method},
                                {"buy_back", buy_back_method},
                                {"receipt", receipt_method},
                                {"buy_async", buy_async_method},
                                {"sell_async", sell_async_method},
                                {"take_async", take_async_method},
                                {"next_outcome", next_outcome_method},
                                {NULL, NULL}};
