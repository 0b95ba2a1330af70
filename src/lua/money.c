/* Money outside the shops, and the governors that watch it. */
#include <math.h>

#include "lua/call.h"

static ducat_player player_field(Call* call, int table, const char* key) {
  if (!push_field(call, table, key)) return (ducat_player){0};
  const ducat_player player = read_player(call, -1);
  lua_pop(call->lua, 1);
  return player;
}

static int report_flow_method(Call* call) {
  ducat_flow flow = {.size = sizeof flow};
  flow.source = read_flow_source(call, 2);
  flow.amount = read_whole(call, 3, "amount");
  if (expect_options(call, 4, "the flow", " player currency id ")) {
    flow.player = player_field(call, 4, "player");
    flow.currency = text_field(call, 4, "currency");
    flow.id = text_field(call, 4, "id");
  }
  ASK(call, ducat_report_flow(call->economy, &flow));
  return 0;
}

static int report_trade_method(Call* call) {
  ducat_player_trade trade = {.size = sizeof trade};
  trade.item = read_item(call, 2);
  trade.quantity = read_quantity(call, 3);
  trade.total = read_whole(call, 4, "total");
  if (expect_options(call, 5, "the trade", " buyer seller id ")) {
    trade.buyer = player_field(call, 5, "buyer");
    trade.seller = player_field(call, 5, "seller");
    trade.id = text_field(call, 5, "id");
  }
  ASK(call, ducat_report_trade(call->economy, &trade));
  return 0;
}

static int set_signal_method(Call* call) {
  const char* name = read_text(call, 2, "signal");
  const double value = read_number(call, 3, "a signal's value");
  const ducat_market market = read_market(call, 4);
  ASK(call, ducat_set_signal(call->economy, name, value, market));
  return 0;
}

/* False for no price, since nil means a refusal. */
static int player_price_method(Call* call) {
  const ducat_item item = read_item(call, 2);
  double price = 0;
  if (!ASK(call, ducat_player_price(call->economy, item, &price))) return 0;
  if (isnan(price)) {
    lua_pushboolean(call->lua, false);
  } else {
    lua_pushnumber(call->lua, price);
  }
  return 1;
}

typedef struct Governors {
  const ducat_governor_status* const* list;
  size_t count;
} Governors;

static int build_governors(lua_State* lua) {
  const Governors* governors = lua_touserdata(lua, 1);
  lua_newtable(lua);
  for (size_t at = 0; at < governors->count; ++at) {
    const ducat_governor_status* each = governors->list[at];
    lua_newtable(lua);
    set_text(lua, "rule", each->rule);
    set_text(lua, "state", each->state);
    set_flag(lua, "watching", each->watching);
    set_number(lua, "multiplier", each->multiplier);
    set_number(lua, "step", each->step);
    if (!isnan(each->measure)) set_number(lua, "measure", each->measure);
    if (!isnan(each->target)) set_number(lua, "target", each->target);
    set_text(lua, "reason", each->reason);
    append(lua);
  }
  return 1;
}

static int governors_method(Call* call) {
  Governors governors = {0};
  if (!ASK(call, ducat_governors(call->economy, &governors.list, &governors.count))) return 0;
  return push_reply(call, build_governors, &governors);
}

const Method money_methods[] = {{"report_flow", report_flow_method}, {"report_trade", report_trade_method},
                                {"set_signal", set_signal_method},   {"player_price", player_price_method},
                                {"governors", governors_method},     {NULL, NULL}};
