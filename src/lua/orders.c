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

static ducat_listing listing_field(Call* call, int table) {
  if (!push_field(call, table, "listing")) return (ducat_listing){0};
  const ducat_listing listing = read_listing(call, -1);
  lua_pop(call->lua, 1);
  return listing;
}

ducat_terms read_terms(Call* call, int index) {
  ducat_terms terms = {.size = sizeof terms};
  if (!expect_options(call, index, "the terms",
                      " market vendor listing base_price modifier quality limit wallet paid id flat bound "))
    return terms;
  if (push_field(call, index, "market")) {
    terms.market = read_market(call, -1);
    lua_pop(call->lua, 1);
  }
  if (push_field(call, index, "vendor")) {
    terms.vendor = read_vendor(call, -1);
    lua_pop(call->lua, 1);
  }
  terms.listing = listing_field(call, index);
  terms.base_price = number_field(call, index, "base_price", 0);
  terms.wallet = whole_field(call, index, "wallet", 0);
  terms.modifier = number_field(call, index, "modifier", 1);
  terms.quality = number_field(call, index, "quality", 1);
  terms.limit = whole_field(call, index, "limit", 0);
  terms.paid = whole_field(call, index, "paid", 0);
  terms.id = text_field(call, index, "id");
  terms.flags = flag_if_given(call, index, "limit", DUCAT_HAS_LIMIT) |
                flag_if_given(call, index, "paid", DUCAT_HAS_PAID) |
                flag_if_given(call, index, "base_price", DUCAT_HAS_BASE_PRICE) |
                flag_if_given(call, index, "wallet", DUCAT_HAS_WALLET) | DUCAT_HAS_MODIFIER |
                DUCAT_HAS_QUALITY;
  if (flag_field(call, index, "flat")) terms.flags |= DUCAT_FLAT;
  if (flag_field(call, index, "bound")) terms.flags |= DUCAT_BOUND;
  return terms;
}

static ducat_line read_line(Call* call, int cart, size_t at) {
  lua_State* lua = call->lua;
  lua_rawgeti(lua, cart, (int)at + 1);
  const int table = lua_gettop(lua);
  if (!expect_options(call, table, "a cart's line", " item quantity quality listing base_price limit ") ||
      !push_field(call, table, "item")) {
    luaL_error(lua, "ducat: line %d of the cart has no item", (int)at + 1);
  }
  ducat_line line = {
      .size = sizeof line, .item = read_item(call, -1), .quantity = 1, .flags = DUCAT_HAS_QUALITY};
  if (push_field(call, table, "quantity")) line.quantity = read_quantity(call, -1);
  line.quality = number_field(call, table, "quality", 1);
  line.listing = listing_field(call, table);
  line.base_price = number_field(call, table, "base_price", 0);
  line.limit = whole_field(call, table, "limit", 0);
  line.flags |= flag_if_given(call, table, "base_price", DUCAT_HAS_BASE_PRICE) |
                flag_if_given(call, table, "limit", DUCAT_HAS_LIMIT);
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

const ducat_line* lines_of(const Order* order) { return order->cart != NULL ? order->cart : &order->single; }

ducat_reason read_reason(Call* call, int index) {
  ducat_reason reason = {.size = sizeof reason};
  if (expect_options(call, index, "the reason", " who why ")) {
    reason.who = text_field(call, index, "who");
    reason.why = text_field(call, index, "why");
  }
  return reason;
}
