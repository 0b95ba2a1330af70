/* The arguments of quotes and trades. */
#include "lua/call.h"

static const char* const side_names[] = {"buy", "sell", NULL};

ducat_side read_side(Call* call, int index) { return luaL_checkoption(call->lua, index, NULL, side_names); }

const char* side_name(ducat_side side) { return side_names[side]; }

static uint64_t flag_if_given(Call* call, int table, const char* key, uint64_t flag) {
  if (!push_field(call, table, key)) return 0;
  lua_pop(call->lua, 1);
  return flag;
}

ducat_terms read_terms(Call* call, int index) {
  ducat_terms terms = {.size = sizeof terms};
  if (!expect_options(call, index, "the terms", " market modifier quality limit paid id flat bound "))
    return terms;
  if (push_field(call, index, "market")) {
    terms.market = read_market(call, -1);
    lua_pop(call->lua, 1);
  }
  terms.modifier = number_field(call, index, "modifier", 1);
  terms.quality = number_field(call, index, "quality", 1);
  terms.limit = whole_field(call, index, "limit", 0);
  terms.paid = whole_field(call, index, "paid", 0);
  terms.id = text_field(call, index, "id");
  terms.flags = flag_if_given(call, index, "limit", DUCAT_HAS_LIMIT) |
                flag_if_given(call, index, "paid", DUCAT_HAS_PAID) | DUCAT_HAS_MODIFIER | DUCAT_HAS_QUALITY;
  if (flag_field(call, index, "flat")) terms.flags |= DUCAT_FLAT;
  if (flag_field(call, index, "bound")) terms.flags |= DUCAT_BOUND;
  return terms;
}

static ducat_line read_line(Call* call, int cart, size_t at) {
  lua_State* lua = call->lua;
  lua_rawgeti(lua, cart, (int)at + 1);
  const int table = lua_gettop(lua);
  if (!expect_options(call, table, "a cart's line", " item quantity quality ") ||
      !push_field(call, table, "item")) {
    luaL_error(lua, "ducat: line %d of the cart has no item", (int)at + 1);
  }
  ducat_line line = {
      .size = sizeof line, .item = read_item(call, -1), .quantity = 1, .flags = DUCAT_HAS_QUALITY};
  if (push_field(call, table, "quantity")) line.quantity = read_quantity(call, -1);
  line.quality = number_field(call, table, "quality", 1);
  lua_settop(lua, table - 1);
  return line;
}

Order read_order(Call* call, int index) {
  Order order = {.count = 1};
  if (lua_istable(call->lua, index)) {
    order.count = expect_list(call, index, "a cart");
    ducat_line* cart = scratch(call, order.count, sizeof *cart);
    for (size_t at = 0; at < order.count; ++at) cart[at] = read_line(call, index, at);
    order.cart = cart;
    order.terms = read_terms(call, index + 1);
    /* Terms after a nil quantity would otherwise be dropped, with their limit. */
    expect_no_more(call, index + 2, "a cart takes no quantity");
  } else {
    const ducat_item item = read_item(call, index);
    order.single =
        (ducat_line){.size = sizeof order.single, .item = item, .quantity = read_quantity(call, index + 1)};
    order.terms = read_terms(call, index + 2);
    expect_no_more(call, index + 3, "the terms come last");
  }
  return order;
}

ducat_reason read_reason(Call* call, int index) {
  ducat_reason reason = {.size = sizeof reason};
  if (expect_options(call, index, "the reason", " who why ")) {
    reason.who = text_field(call, index, "who");
    reason.why = text_field(call, index, "why");
  }
  return reason;
}
