/* Making offers. */
#include <inttypes.h>
#include <stdio.h>

#include "lua/call.h"

typedef struct Offer {
  Call* call;
  ducat_offer handle;
  const ducat_offer_line* const* lines;
  size_t count;
} Offer;

static int build_offer(lua_State* lua) {
  const Offer* offer = lua_touserdata(lua, 1);
  char digits[24];
  snprintf(digits, sizeof digits, "%" PRIu64, offer->handle.bits);
  lua_newtable(lua);
  set_text(lua, "number", digits);
  if (offer->count > 0) set_seconds(lua, "expires", offer->lines[0]->expires_ms);
  lua_newtable(lua);
  for (size_t at = 0; at < offer->count; ++at) {
    const ducat_offer_line* line = offer->lines[at];
    lua_newtable(lua);
    set_names(offer->call, line->item, line->listing);
    set_price(lua, "price", "code", line->code, line->price);
    set_whole(lua, "quantity", line->quantity);
    set_whole(lua, "bundle", line->bundle);
    append(lua);
  }
  lua_setfield(lua, -2, "lines");
  return 1;
}

static int offer_method(Call* call) {
  lua_State* lua = call->lua;
  const ducat_side side = read_side(call, 2);
  const ducat_player player = read_player(call, 3);
  const size_t count = expect_list(call, 4, "the items");
  const ducat_terms terms = read_terms(call, 5);
  ducat_offer_line* lines = scratch(call, count, sizeof *lines);
  const ducat_offer_line** pointers = scratch(call, count, sizeof(void*));
  for (size_t at = 0; at < count; ++at) {
    lua_rawgeti(lua, 4, (int)at + 1);
    lines[at] = (ducat_offer_line){.size = sizeof *lines, .item = read_item(call, -1)};
    pointers[at] = &lines[at];
    lua_pop(lua, 1);
  }
  Offer offer = {.call = call, .lines = pointers, .count = count};
  if (!ASK(call, ducat_make_offer(call->economy, side, player, lines, count, &terms, &offer.handle)))
    return 0;
  push_reply(call, build_offer, &offer);

  /* A script that asks by ids gets ids back. */
  lua_getfield(lua, -1, "lines");
  for (size_t at = 0; at < count; ++at) {
    lua_rawgeti(lua, -1, (int)at + 1);
    lua_rawgeti(lua, 4, (int)at + 1);
    lua_setfield(lua, -2, "item");
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  return 1;
}

static int offer_wares_method(Call* call) {
  const ducat_side side = read_side(call, 2);
  const ducat_player player = read_player(call, 3);
  const ducat_vendor vendor = read_vendor(call, 4);
  const ducat_terms terms = read_terms(call, 5);
  Offer offer = {.call = call};
  if (!ASK(call, ducat_offer_wares(call->economy, side, player, vendor, &terms, &offer.handle, &offer.lines,
                                   &offer.count)))
    return 0;
  return push_reply(call, build_offer, &offer);
}

const Method offer_methods[] = {{"offer", offer_method}, {"offer_wares", offer_wares_method}, {NULL, NULL}};
