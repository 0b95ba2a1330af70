/* Quotes, shop lists and explanations. */
#include <math.h>

#include "lua/call.h"

static int items_method(Call* call) {
  return push_item_names(call, lua_isnil(call->lua, 2) ? NULL : read_text(call, 2, "family"));
}

static int quote_method(Call* call) {
  const ducat_side side = read_side(call, 2);
  const ducat_player player = read_anyone(call, 3);
  const Order order = read_order(call, 4);
  int64_t total = 0;
  ASK(call, order.cart
                ? ducat_quote_cart(call->economy, side, player, order.cart, order.count, &order.terms, &total)
                : ducat_quote(call->economy, side, player, order.single.item, order.single.quantity,
                              &order.terms, &total));
  push_whole(call->lua, total);
  return 1;
}

static int build_bill(lua_State* lua) {
  const ducat_bill* bill = lua_touserdata(lua, 1);
  lua_newtable(lua);
  set_whole(lua, "total", bill->totals[0]->amount);
  set_bill(lua, bill);
  return 1;
}

static int bill_method(Call* call) {
  const ducat_side side = read_side(call, 2);
  const ducat_player player = read_anyone(call, 3);
  const Order order = read_order(call, 4);
  ducat_bill bill = {.size = sizeof bill};
  if (!ASK(call,
           ducat_quote_bill(call->economy, side, player, lines_of(&order), order.count, &order.terms, &bill)))
    return 0;
  return push_reply(call, build_bill, &bill);
}

/* Brings the rows of a shop list up to date, and pushes a list of those that changed. */
static int refresh_rows(Call* call, int list) {
  lua_State* lua = call->lua;
  const ducat_player player = read_anyone(call, 2);
  const ducat_terms terms = read_terms(call, 4);
  const size_t count = expect_list(call, list, "a shop list");
  ducat_item_prices* rows = scratch(call, count, sizeof *rows);
  const int row = lua_gettop(lua) + 1;
  for (size_t at = 0; at < count; ++at) {
    lua_rawgeti(lua, list, (int)at + 1);
    if (!lua_istable(lua, row) || !push_field(call, row, "item")) {
      return luaL_error(lua, "ducat: row %d of the shop list has no item", (int)at + 1);
    }
    rows[at] = (ducat_item_prices){.size = sizeof *rows, .item = read_item(call, -1)};
    lua_settop(lua, row - 1);
  }
  if (!ASK(call, ducat_prices(call->economy, player, rows, count, &terms))) return 0;
  lua_newtable(lua);
  for (size_t at = 0; at < count; ++at) {
    const ducat_item_prices* now = &rows[at];
    lua_rawgeti(lua, list, (int)at + 1);
    expect_table(call, -1, "a row");
    const bool same = number_field(call, row + 1, "buy", -1) == (now->buy_code ? -1 : (double)now->buy) &&
                      number_field(call, row + 1, "sell", -1) == (now->sell_code ? -1 : (double)now->sell);
    set_price(lua, "buy", "buy_code", now->buy_code, now->buy);
    set_price(lua, "sell", "sell_code", now->sell_code, now->sell);
    same ? lua_pop(lua, 1) : append(lua);
  }
  return 1;
}

static int changes_method(Call* call) { return refresh_rows(call, 3); }

static int prices_method(Call* call) {
  lua_State* lua = call->lua;
  if (lua_isnil(lua, 3) && push_item_names(call, NULL) == 0) return 0;
  const int items = lua_isnil(lua, 3) ? lua_gettop(lua) : 3;
  const size_t count = expect_list(call, items, "the items");
  lua_newtable(lua);
  const int list = lua_gettop(lua);
  for (size_t at = 0; at < count; ++at) {
    lua_createtable(lua, 0, 3);
    lua_rawgeti(lua, items, (int)at + 1);
    lua_setfield(lua, -2, "item");
    append(lua);
  }
  refresh_rows(call, list);
  lua_settop(lua, list);
  return 1;
}

static void append_rule(lua_State* lua, const ducat_rule_effect* effect) {
  lua_newtable(lua);
  set_text(lua, "rule", effect->rule);
  set_text(lua, "type", effect->type);
  set_text(lua, "reason", effect->reason);
  if (!isnan(effect->signal)) set_number(lua, "signal", effect->signal);
  set_number(lua, "multiplier", effect->multiplier);
  set_number(lua, "addition", effect->addition);
  set_flag(lua, "acts", effect->acts);
  set_flag(lua, "at_bound", effect->at_bound);
  append(lua);
}

static void set_hold(lua_State* lua, const char* key, const char* hold) {
  if (strcmp(hold, "none") != 0) set_text(lua, key, hold);
}

static int build_explanation(lua_State* lua) {
  const ducat_explanation* explanation = lua_touserdata(lua, 1);
  lua_newtable(lua);
  set_text(lua, "item", explanation->item);
  set_text(lua, "market", explanation->market);
  set_text(lua, "currency", explanation->currency);
  set_text(lua, "side", side_name(explanation->side));
  set_number(lua, "base", explanation->base);
  lua_newtable(lua);
  for (size_t at = 0; at < explanation->rule_count; ++at) append_rule(lua, explanation->rules[at]);
  lua_setfield(lua, -2, "rules");
  set_number(lua, "after_rules", explanation->after_rules);
  set_hold(lua, "bound", explanation->bound);
  set_number(lua, "after_bounds", explanation->after_bounds);
  set_number(lua, "modifier", explanation->modifier);
  set_hold(lua, "guard", explanation->guard);
  if (explanation->guard_event != 0) set_whole(lua, "guard_event", explanation->guard_event);
  if (explanation->guard_units > 0) set_number(lua, "guard_units", explanation->guard_units);
  set_number(lua, "after_guard", explanation->after_guard);
  set_number(lua, "quality", explanation->quality);
  set_whole(lua, "total", explanation->total);
  if (explanation->vendor[0] != '\0') set_text(lua, "vendor", explanation->vendor);
  set_whole(lua, "bundle", explanation->bundle);
  set_amounts(lua, "costs", explanation->costs, explanation->cost_count);
  if (explanation->refusal != DUCAT_OK) set_text(lua, "refusal", ducat_code_name(explanation->refusal));
  return 1;
}

static int explain_method(Call* call) {
  const ducat_side side = read_side(call, 2);
  const ducat_player player = read_anyone(call, 3);
  const ducat_item item = read_item(call, 4);
  const ducat_terms terms = read_terms(call, 5);
  ducat_explanation explanation = {.size = sizeof explanation};
  if (!ASK(call, ducat_explain(call->economy, side, player, item, &terms, &explanation))) return 0;
  return push_reply(call, build_explanation, &explanation);
}

const Method price_methods[] = {{"items", items_method},     {"markets", push_market_names},
                                {"quote", quote_method},     {"bill", bill_method},
                                {"prices", prices_method},   {"changes", changes_method},
                                {"explain", explain_method}, {NULL, NULL}};
