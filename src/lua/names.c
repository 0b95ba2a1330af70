/* Scripts pass names and ids. The handle of each is kept as an 8-byte string. */
#include "lua/call.h"

typedef enum Kind {
  item_kind = 1,
  market_kind,
  vendor_kind,
  listing_kind,
  stat_kind,
  mission_kind,
  source_kind,
  group_kind
} Kind;

/* Groups come and go without end, so the cache starts afresh at this size. */
enum { most_cached_names = 200000 };

void forget_names(Call* call) {
  lua_createtable(call->lua, group_kind, 0);
  for (int kind = item_kind; kind <= group_kind; ++kind) {
    lua_newtable(call->lua);
    append(call->lua);
  }
  lua_setuservalue(call->lua, 1);
  call->self->cached_names = 0;
}

static uint64_t resolve(Call* call, Kind kind, int index) {
  static const char* const kind_names[] = {"",     "item",    "market", "vendor", "listing",
                                           "stat", "mission", "source", "group"};
  const char* name = read_text(call, index, kind_names[kind]);
  if (call->code != DUCAT_OK) return 0;
  union {
    uint64_t bits;
    ducat_item item;
    ducat_vendor vendor;
    ducat_listing listing;
    ducat_market market;
    ducat_stat stat;
    ducat_mission mission;
    ducat_flow_source source;
    ducat_group group;
  } found = {0};
  switch (kind) {
    case item_kind: call->code = ducat_find_item(call->economy, name, &found.item); break;
    case vendor_kind: call->code = ducat_find_vendor(call->economy, name, &found.vendor); break;
    case listing_kind: call->code = ducat_find_listing(call->economy, name, &found.listing); break;
    case market_kind: call->code = ducat_find_market(call->economy, name, &found.market); break;
    case stat_kind: call->code = ducat_find_stat(call->economy, name, &found.stat); break;
    case mission_kind: call->code = ducat_find_mission(call->economy, name, &found.mission); break;
    case source_kind: call->code = ducat_find_flow_source(call->economy, name, &found.source); break;
    case group_kind: call->code = ducat_find_group(call->economy, name, &found.group); break;
  }
  return found.bits;
}

static uint64_t read_handle(Call* call, Kind kind, int index) {
  lua_State* lua = call->lua;
  const int top = lua_gettop(lua);
  const int name = index == -1 ? top : index;
  if (call->self->cached_names >= most_cached_names) forget_names(call);
  lua_getuservalue(lua, 1);
  lua_rawgeti(lua, -1, (int)kind);
  lua_pushvalue(lua, name);
  lua_rawget(lua, -2);
  uint64_t bits = 0;
  uint64_t cached = 0;
  if (!lua_isnil(lua, -1)) memcpy(&cached, lua_tostring(lua, -1), sizeof cached);
  /* A new file may give such a name to another. One that it merely drops still means what it did. */
  const bool may_move =
      (kind == item_kind || kind == market_kind || kind == vendor_kind) && call->code == DUCAT_OK;
  if (cached == 0 || may_move) bits = resolve(call, kind, name);
  if (bits == 0 && cached != 0) {
    if (may_move) call->code = DUCAT_OK;
    bits = cached;
  } else if (bits != cached) {
    lua_pushvalue(lua, name);
    lua_pushlstring(lua, (const char*)&bits, sizeof bits);
    lua_rawset(lua, -4);
    ++call->self->cached_names;
  }
  lua_settop(lua, top);
  return bits;
}

static uint64_t read_optional_handle(Call* call, Kind kind, int index) {
  return lua_isnil(call->lua, index) ? 0 : read_handle(call, kind, index);
}

ducat_item read_item(Call* call, int index) { return (ducat_item){read_handle(call, item_kind, index)}; }

/* Never cached: a rename, which may come from an operator or another node, gives the name to someone else. */
ducat_player read_player(Call* call, int index) {
  const char* name = read_text(call, index, "player");
  ducat_player player = {0};
  ASK(call, ducat_find_player(call->economy, name, &player));
  return player;
}

ducat_vendor read_vendor(Call* call, int index) {
  return (ducat_vendor){read_handle(call, vendor_kind, index)};
}

ducat_stat read_stat(Call* call, int index) { return (ducat_stat){read_handle(call, stat_kind, index)}; }

ducat_mission read_mission(Call* call, int index) {
  return (ducat_mission){read_handle(call, mission_kind, index)};
}

ducat_flow_source read_flow_source(Call* call, int index) {
  return (ducat_flow_source){read_handle(call, source_kind, index)};
}

ducat_player read_anyone(Call* call, int index) {
  return lua_isnil(call->lua, index) ? (ducat_player){0} : read_player(call, index);
}

ducat_market read_market(Call* call, int index) {
  return (ducat_market){read_optional_handle(call, market_kind, index)};
}

ducat_group read_group(Call* call, int index) {
  return (ducat_group){read_optional_handle(call, group_kind, index)};
}

ducat_listing read_listing(Call* call, int index) {
  return (ducat_listing){read_optional_handle(call, listing_kind, index)};
}

void set_names(Call* call, ducat_item item, ducat_listing listing) {
  const char* name = NULL;
  if (ASK(call, ducat_item_name(call->economy, item, &name))) set_text(call->lua, "item", name);
  if (listing.bits != 0 && ASK(call, ducat_listing_name(call->economy, listing, &name)))
    set_text(call->lua, "listing", name);
}

/* One of the three lists is set. */
typedef struct Handles {
  Call* call;
  const ducat_item* items;
  const ducat_market* markets;
  const ducat_vendor* vendors;
  size_t count;
} Handles;

static ducat_code name_at(const Handles* handles, size_t at, const char** name) {
  const ducat_economy economy = handles->call->economy;
  if (handles->items != NULL) return ducat_item_name(economy, handles->items[at], name);
  if (handles->markets != NULL) return ducat_market_name(economy, handles->markets[at], name);
  return ducat_vendor_name(economy, handles->vendors[at], name);
}

static int build_names(lua_State* lua) {
  const Handles* handles = lua_touserdata(lua, 1);
  lua_newtable(lua);
  const char* name = NULL;
  for (size_t at = 0; at < handles->count && ASK(handles->call, name_at(handles, at, &name)); ++at) {
    lua_pushstring(lua, name);
    append(lua);
  }
  return 1;
}

int push_item_names(Call* call, const char* family) {
  Handles handles = {.call = call};
  if (!ASK(call, ducat_items(call->economy, family, &handles.items, &handles.count))) return 0;
  return push_reply(call, build_names, &handles);
}

int push_market_names(Call* call) {
  Handles handles = {.call = call};
  if (!ASK(call, ducat_markets(call->economy, &handles.markets, &handles.count))) return 0;
  return push_reply(call, build_names, &handles);
}

int push_vendor_names(Call* call) {
  Handles handles = {.call = call};
  if (!ASK(call, ducat_vendors(call->economy, &handles.vendors, &handles.count))) return 0;
  return push_reply(call, build_names, &handles);
}
