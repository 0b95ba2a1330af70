/* C's values as Lua's. */
#include "lua/call.h"

void push_whole(lua_State* lua, int64_t value) {
#if LUA_VERSION_NUM > 501
  lua_pushinteger(lua, value);
#else
  lua_pushnumber(lua, (double)value);
#endif
}

void set_whole(lua_State* lua, const char* key, int64_t value) {
  push_whole(lua, value);
  lua_setfield(lua, -2, key);
}

void set_number(lua_State* lua, const char* key, double value) {
  lua_pushnumber(lua, value);
  lua_setfield(lua, -2, key);
}

void set_seconds(lua_State* lua, const char* key, int64_t ms) { set_number(lua, key, (double)ms / 1000); }

void set_text(lua_State* lua, const char* key, const char* value) {
  lua_pushstring(lua, value);
  lua_setfield(lua, -2, key);
}

void set_flag(lua_State* lua, const char* key, bool value) {
  lua_pushboolean(lua, value);
  lua_setfield(lua, -2, key);
}

void set_price(lua_State* lua, const char* key, const char* code_key, ducat_code code, int64_t total) {
  const bool priced = code == DUCAT_OK;
  priced ? push_whole(lua, total) : lua_pushnil(lua);
  lua_setfield(lua, -2, key);
  set_text(lua, code_key, priced ? NULL : ducat_code_name(code));
}

void set_amounts(lua_State* lua, const char* key, const ducat_amount* const* amounts, size_t count) {
  lua_createtable(lua, 0, (int)count);
  for (size_t at = 0; at < count; ++at) set_whole(lua, amounts[at]->name, amounts[at]->amount);
  lua_setfield(lua, -2, key);
}

void set_bill(lua_State* lua, const ducat_bill* bill) {
  lua_createtable(lua, (int)bill->line_count, 0);
  for (size_t at = 0; at < bill->line_count; ++at) {
    push_whole(lua, bill->lines[at]);
    append(lua);
  }
  lua_setfield(lua, -2, "lines");
  set_amounts(lua, "totals", bill->totals, bill->total_count);
  set_amounts(lua, "costs", bill->costs, bill->cost_count);
}

void append(lua_State* lua) { lua_rawseti(lua, -2, (int)lua_rawlen(lua, -2) + 1); }

int push_reply(Call* call, lua_CFunction build, void* reply) {
  lua_State* lua = call->lua;
  const bool collecting = lua_gc(lua, LUA_GCISRUNNING, 0) == 1;
  const int kilobytes_before = lua_gc(lua, LUA_GCCOUNT, 0);
  if (collecting) lua_gc(lua, LUA_GCSTOP, 0);
  lua_pushcfunction(lua, build);
  lua_pushlightuserdata(lua, reply);
  const int failed = lua_pcall(lua, 1, 1, 0);
  if (collecting) {
    lua_gc(lua, LUA_GCRESTART, 0);
    /* A restart forgives the collector's debt, so a loop of these calls would never collect. */
    lua_gc(lua, LUA_GCSTEP, lua_gc(lua, LUA_GCCOUNT, 0) - kilobytes_before + 1);
  }
  return failed ? lua_error(lua) : 1;
}
