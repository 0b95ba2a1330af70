/* require "ducat": the economy type, and the frame around each of its methods. */
#include "lua/call.h"

static const char economy_type[] = "ducat.economy";

static int run_method(lua_State* lua, Economy* self, int (*run)(Call*)) {
  luaL_checkstack(lua, anchor_index + LUA_MINSTACK, NULL);
  for (bool retried = false;; retried = true) {
    lua_settop(lua, last_argument);
    lua_pushnil(lua);
    Call call = {.lua = lua, .self = self, .economy = self->handle};
    const int results = run(&call);
    if (call.code == DUCAT_OK) {
      if (results == 0) lua_pushboolean(lua, true);
      return 1;
    }
    if (call.code != DUCAT_BAD_HANDLE || retried) {
      lua_pushnil(lua);
      lua_pushstring(lua, call.message != NULL ? call.message : ducat_last_error());
      lua_pushstring(lua, ducat_code_name(call.code));
      return 3;
    }
    /* An operator has forgotten the player since the name was looked up. The name is still good. */
  }
}

static int dispatch(lua_State* lua) {
  const Method* method = lua_touserdata(lua, lua_upvalueindex(1));
  return run_method(lua, luaL_checkudata(lua, 1, economy_type), method->run);
}

static int open_function(lua_State* lua) {
  Economy* self = memset(lua_newuserdata(lua, sizeof *self), 0, sizeof *self);
  self->process = this_process();
  lock_prepare(&self->alerts.lock);
  lock_prepare(&self->log.lock);
  lock_prepare(&self->outcomes.lock);
  luaL_getmetatable(lua, economy_type);
  lua_setmetatable(lua, -2);
  lua_insert(lua, 1);
  return run_method(lua, self, open_economy);
}

static int leave_scope(lua_State* lua) {
  ducat_close(((Economy*)luaL_checkudata(lua, 1, economy_type))->handle);
  return 0;
}

/* Joins ducat's threads, which write to the userdata, before it is freed. */
static int finalize(lua_State* lua) {
  Economy* self = luaL_checkudata(lua, 1, economy_type);
  if (is_inherited(self)) return 0;
  ducat_close(self->handle);
  while (outcomes_take(&self->outcomes) != NULL) continue;
  return 0;
}

static void set_function(lua_State* lua, const char* key, lua_CFunction function) {
  lua_pushcfunction(lua, function);
  lua_setfield(lua, -2, key);
}

DUCAT_C_API int luaopen_ducat(lua_State* lua) {
  const Method* const groups[] = {
      lifetime_methods, price_methods,  ware_methods,  trade_methods,    offer_methods,
      purchase_methods, player_methods, money_methods, operator_methods, NULL};
  luaL_newmetatable(lua, economy_type);
  lua_newtable(lua);
  for (const Method* const* group = groups; *group != NULL; ++group) {
    for (const Method* method = *group; method->name != NULL; ++method) {
      lua_pushlightuserdata(lua, (void*)method);
      lua_pushcclosure(lua, dispatch, 1);
      lua_setfield(lua, -2, method->name);
    }
  }
  lua_setfield(lua, -2, "__index");
  set_function(lua, "__gc", finalize);
  set_function(lua, "__close", leave_scope);
  set_text(lua, "__metatable", economy_type);

  lua_newtable(lua);
  set_function(lua, "open", open_function);
  set_text(lua, "version", ducat_version());
  return 1;
}
