/* A purchase from the wallet to the bag. Even a failure may change the record and the wallet, so both are
 * tables. */
#include "lua/call.h"

enum { record_index = 3, purse_index = 4 };

static const char* const stage_names[] = {"unsent", "unsettled", "delivered"};

static void push_needed(Call* call, int table, const char* key, const char* what) {
  if (!push_field(call, table, key)) luaL_error(call->lua, "ducat: %s has no %s", what, key);
}

static int64_t read_stage(Call* call) {
  const char* name = text_field(call, record_index, "stage");
  for (int stage = DUCAT_UNSENT; stage <= DUCAT_DELIVERED; ++stage) {
    if (name == NULL || strcmp(name, stage_names[stage]) == 0) return stage;
  }
  return luaL_error(call->lua, "ducat: stage must be unsent, unsettled or delivered, not %s", name);
}

static ducat_purchase read_purchase(Call* call) {
  expect_table(call, record_index, "the purchase");
  expect_options(call, record_index, "the purchase",
                 " id item quantity shown_total terms stage to_refund is_open ");
  ducat_purchase purchase = {.size = sizeof purchase, .quantity = 1, .stage = read_stage(call)};
  push_needed(call, record_index, "id", "the purchase");
  purchase.id = read_text(call, -1, "id");
  push_needed(call, record_index, "item", "the purchase");
  purchase.item = read_item(call, -1);
  push_needed(call, record_index, "shown_total", "the purchase");
  purchase.shown_total = read_whole(call, -1, "shown_total");
  if (push_field(call, record_index, "quantity")) purchase.quantity = read_quantity(call, -1);
  purchase.to_refund = whole_field(call, record_index, "to_refund", 0);
  return purchase;
}

static int build_delivery(lua_State* lua) {
  const ducat_delivery* delivery = lua_touserdata(lua, 1);
  lua_newtable(lua);
  set_whole(lua, "units", delivery->units);
  set_amounts(lua, "costs", delivery->costs, delivery->cost_count);
  set_whole(lua, "event", delivery->event);
  return 1;
}

static int purchase_method(Call* call) {
  lua_State* lua = call->lua;
  const ducat_player player = read_player(call, 2);
  ducat_purchase purchase = read_purchase(call);
  if (!push_field(call, record_index, "terms")) lua_pushnil(lua);
  const ducat_terms terms = read_terms(call, lua_gettop(lua));
  expect_table(call, purse_index, "the purse");
  push_needed(call, purse_index, "wallet", "the purse");
  int64_t wallet = read_whole(call, -1, "wallet");
  const int64_t room = read_whole(call, 5, "room");
  if (call->code != DUCAT_OK) return 0;

  ducat_delivery delivery = {.size = sizeof delivery};
  if (ASK(call, ducat_make_purchase(call->economy, player, &purchase, &terms, &wallet, room, &delivery))) {
    push_reply(call, build_delivery, &delivery);
  }
  lua_pushvalue(lua, record_index);
  set_text(lua, "stage", stage_names[purchase.stage]);
  set_whole(lua, "to_refund", purchase.to_refund);
  set_flag(lua, "is_open", purchase.stage == DUCAT_UNSETTLED || purchase.to_refund > 0);
  lua_pushvalue(lua, purse_index);
  set_whole(lua, "wallet", wallet);
  lua_pop(lua, 2);
  return 1;
}

const Method purchase_methods[] = {{"purchase", purchase_method}, {NULL, NULL}};
