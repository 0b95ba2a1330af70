/* Lua's values as C's. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "lua/call.h"

/* A double of this size may be the rounding of another whole number. */
static const double inexact_from = 9007199254740992.0;

static void expect_type(Call* call, int index, int type, const char* what) {
  lua_State* lua = call->lua;
  if (lua_type(lua, index) == type) return;
  luaL_error(lua, "ducat: %s must be a %s, not %s", what, lua_typename(lua, type), luaL_typename(lua, index));
}

static bool as_whole(lua_State* lua, int index, int64_t* whole) {
#if LUA_VERSION_NUM > 501
  if (lua_isinteger(lua, index)) {
    *whole = lua_tointeger(lua, index);
    return true;
  }
#endif
  const double number = lua_tonumber(lua, index);
  if (number != floor(number) || fabs(number) >= inexact_from) return false;
  *whole = (int64_t)number;
  return true;
}

/* Pops a value and keeps it from the collector until the call ends. */
static void anchor(Call* call) {
  if (call->anchored == 0) {
    lua_newtable(call->lua);
    lua_replace(call->lua, anchor_index);
  }
  lua_rawseti(call->lua, anchor_index, ++call->anchored);
}

void refuse(Call* call, ducat_code code, const char* message) {
  if (call->code != DUCAT_OK) return;
  call->code = code;
  call->message = message;
}

void* scratch(Call* call, size_t count, size_t size) {
  void* memory = memset(lua_newuserdata(call->lua, count * size), 0, count * size);
  anchor(call);
  return memory;
}

const char* read_text(Call* call, int index, const char* what) {
  lua_State* lua = call->lua;
  if (lua_type(lua, index) == LUA_TNUMBER) {
    int64_t id = 0;
    if (!as_whole(lua, index, &id) || id < 0) {
      luaL_error(lua, "ducat: %s is not an exact whole number from 0 up; pass 64-bit ids as strings", what);
    }
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, id);
    lua_pushstring(lua, digits);
  } else {
    expect_type(call, index, LUA_TSTRING, what);
    lua_pushvalue(lua, index);
  }
  size_t length = 0;
  const char* text = lua_tolstring(lua, -1, &length);
  if (strlen(text) != length) refuse(call, DUCAT_BAD_ARGUMENT, "text cannot hold a NUL character");
  anchor(call);
  return text;
}

const char* read_optional_text(Call* call, int index, const char* what) {
  return lua_isnil(call->lua, index) ? NULL : read_text(call, index, what);
}

double read_number(Call* call, int index, const char* what) {
  expect_type(call, index, LUA_TNUMBER, what);
  return lua_tonumber(call->lua, index);
}

int64_t read_whole(Call* call, int index, const char* what) {
  expect_type(call, index, LUA_TNUMBER, what);
  int64_t whole = 0;
  if (!as_whole(call->lua, index, &whole) || whole == DUCAT_ALL_UNITS) {
    luaL_error(call->lua, "ducat: %s must be an exact whole number", what);
  }
  return whole;
}

int64_t read_quantity(Call* call, int index) {
  int64_t quantity = 1;
  if (lua_isnil(call->lua, index)) return quantity;
  expect_type(call, index, LUA_TNUMBER, "quantity");
  if (!as_whole(call->lua, index, &quantity)) {
    refuse(call, DUCAT_BAD_QUANTITY, "a quantity must be a whole number from 1 to 1000000");
  }
  return quantity;
}

int64_t read_seconds_as_ms(Call* call, int index, const char* what) {
  const double ms = read_number(call, index, what) * 1000;
  if (!(fabs(ms) < inexact_from)) luaL_error(call->lua, "ducat: %s is out of range", what);
  return llround(ms);
}

void expect_table(Call* call, int index, const char* what) { expect_type(call, index, LUA_TTABLE, what); }

void expect_no_more(Call* call, int index, const char* why) {
  for (; index <= last_argument; ++index) {
    if (lua_isfunction(call->lua, index)) why = "no call takes a callback; poll next_outcome";
    if (!lua_isnil(call->lua, index)) luaL_error(call->lua, "ducat: too many arguments: %s", why);
  }
}

size_t expect_list(Call* call, int index, const char* what) {
  expect_table(call, index, what);
  size_t entries = 0;
  for (lua_pushnil(call->lua); lua_next(call->lua, index); lua_pop(call->lua, 1)) ++entries;
  if (entries != lua_rawlen(call->lua, index)) luaL_error(call->lua, "ducat: %s must be a list", what);
  return entries;
}

bool expect_options(Call* call, int index, const char* what, const char* keys) {
  lua_State* lua = call->lua;
  if (lua_isnil(lua, index)) return false;
  expect_table(call, index, what);
  for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
    const char* key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "[not a string]";
    char word[32];
    snprintf(word, sizeof word, " %s ", key);
    if (strchr(key, ' ') != NULL || strstr(keys, word) == NULL) {
      luaL_error(lua, "ducat: unknown key %s in %s (it takes:%s)", key, what, keys);
    }
  }
  return true;
}

bool push_field(Call* call, int table, const char* key) {
  lua_pushstring(call->lua, key);
  lua_rawget(call->lua, table);
  if (!lua_isnil(call->lua, -1)) return true;
  lua_pop(call->lua, 1);
  return false;
}

const char* text_field(Call* call, int table, const char* key) {
  if (!push_field(call, table, key)) return NULL;
  const char* text = read_text(call, -1, key);
  lua_pop(call->lua, 1);
  return text;
}

bool flag_field(Call* call, int table, const char* key) {
  if (!push_field(call, table, key)) return false;
  expect_type(call, -1, LUA_TBOOLEAN, key);
  const bool flag = lua_toboolean(call->lua, -1);
  lua_pop(call->lua, 1);
  return flag;
}

double number_field(Call* call, int table, const char* key, double absent) {
  if (!push_field(call, table, key)) return absent;
  const double number = read_number(call, -1, key);
  lua_pop(call->lua, 1);
  return number;
}

int64_t whole_field(Call* call, int table, const char* key, int64_t absent) {
  if (!push_field(call, table, key)) return absent;
  const int64_t whole = read_whole(call, -1, key);
  lua_pop(call->lua, 1);
  return whole;
}

int64_t seconds_field_as_ms(Call* call, int table, const char* key) {
  if (!push_field(call, table, key)) return 0;
  const int64_t ms = read_seconds_as_ms(call, -1, key);
  lua_pop(call->lua, 1);
  return ms;
}
