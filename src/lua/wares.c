/* Vendors, their windows and their stock. */
#include "lua/call.h"

typedef struct Window {
  Call* call;
  ducat_ware* wares;
  size_t count;
} Window;

static void set_side(lua_State* lua, const char* key, const ducat_ware_side* side) {
  lua_newtable(lua);
  if (side->code != DUCAT_OK) set_text(lua, "code", ducat_code_name(side->code));
  if (side->code == DUCAT_OK || side->code == DUCAT_FROZEN || side->code == DUCAT_LIMIT_REACHED) {
    set_whole(lua, "price", side->price);
  }
  if (side->code != DUCAT_NOT_TRADED) {
    set_number(lua, "base_price", side->base_price);
    set_text(lua, "currency", side->currency);
    set_number(lua, "change", side->change);
  }
  if (side->limited) set_whole(lua, "left", side->left);
  if (side->more_at_ms != 0) set_seconds(lua, "more_at", side->more_at_ms);
  lua_setfield(lua, -2, key);
}

static void set_costs(Call* call, const ducat_ware* ware) {
  lua_State* lua = call->lua;
  lua_newtable(lua);
  ducat_cost cost = {.size = sizeof cost};
  for (size_t at = 0; at < ware->cost_count && ASK(call, ducat_ware_cost(call->economy, ware, at, &cost));
       ++at) {
    lua_newtable(lua);
    set_text(lua, "name", cost.name);
    set_whole(lua, "amount", cost.amount);
    set_flag(lua, "is_item", cost.is_item);
    append(lua);
  }
  lua_setfield(lua, -2, "costs");
}

static int build_window(lua_State* lua) {
  const Window* window = lua_touserdata(lua, 1);
  lua_createtable(lua, (int)window->count, 0);
  for (size_t at = 0; at < window->count; ++at) {
    const ducat_ware* ware = &window->wares[at];
    lua_newtable(lua);
    set_names(window->call, ware->item, ware->listing);
    set_whole(lua, "bundle", ware->bundle);
    set_costs(window->call, ware);
    set_side(lua, "buy", &ware->buy);
    set_side(lua, "sell", &ware->sell);
    append(lua);
  }
  return 1;
}

static int wares_method(Call* call) {
  const ducat_player player = read_anyone(call, 2);
  const ducat_vendor vendor = read_vendor(call, 3);
  const ducat_terms terms = read_terms(call, 4);
  Window window = {.call = call};
  for (size_t capacity = 32;; capacity = window.count) {
    window.wares = scratch(call, capacity, sizeof *window.wares);
    window.wares->size = sizeof *window.wares;
    if (!ASK(call, ducat_wares(call->economy, player, vendor, window.wares, capacity, &terms, &window.count)))
      return 0;
    if (window.count <= capacity) return push_reply(call, build_window, &window);
  }
}

static int set_stock_method(Call* call) {
  const ducat_vendor vendor = read_vendor(call, 2);
  const ducat_item item = read_item(call, 3);
  const int64_t units = read_whole(call, 4, "units");
  const ducat_listing listing = read_listing(call, 5);
  ASK(call, ducat_set_stock(call->economy, vendor, item, units, listing));
  return 0;
}

const Method ware_methods[] = {
    {"vendors", push_vendor_names}, {"wares", wares_method}, {"set_stock", set_stock_method}, {NULL, NULL}};
