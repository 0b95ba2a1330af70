/* An economy from a script's text and rows. Columns and costs are sorted, since Lua's order of keys changes
 * from run to run, and the same rows must make the same economy. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lua/call.h"

static int by_text(const void* a, const void* b) {
  return strcmp(*(const char* const*)a, *(const char* const*)b);
}

static size_t count_entries(lua_State* lua, int table) {
  size_t count = 0;
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) ++count;
  return count;
}

static const char* cost_word(Call* call, int key, const char* place) {
  const char* name = read_text(call, key, place);
  const int64_t amount = read_whole(call, key + 1, place);
  const size_t room = strlen(name) + 24;
  char* word = scratch(call, room, 1);
  snprintf(word, room, "%s:%" PRId64, name, amount);
  return word;
}

static const char* tag_word(Call* call, int key, const char* place) {
  const char* tag = read_text(call, key + 1, place);
  if (strchr(tag, ' ') != NULL) luaL_error(call->lua, "ducat: %s cannot have a space in a tag", place);
  return tag;
}

/* The entries of the table at the top, between spaces. */
static const char* join_words(Call* call, const char* (*word_of)(Call*, int, const char*),
                              const char* place) {
  lua_State* lua = call->lua;
  const int table = lua_gettop(lua);
  const size_t most = count_entries(lua, table);
  const char** words = scratch(call, most, sizeof(char*));
  size_t count = 0, room = 1;
  for (lua_pushnil(lua); count < most && lua_next(lua, table); lua_pop(lua, 1), ++count) {
    words[count] = word_of(call, table + 1, place);
    room += strlen(words[count]) + 1;
  }
  qsort(words, count, sizeof(char*), by_text);
  char* text = scratch(call, room, 1);
  for (size_t at = 0, used = 0; at < count; ++at) {
    used += (size_t)snprintf(text + used, room - used, at == 0 ? "%s" : " %s", words[at]);
  }
  return text;
}

/* The value at the top as text, or else NULL and `number`. */
static const char* read_cell(Call* call, const char* column, const char* place, double* number) {
  lua_State* lua = call->lua;
  if (lua_isboolean(lua, -1)) return lua_toboolean(lua, -1) ? "true" : "false";
  if (lua_istable(lua, -1) && strcmp(column, "cost") == 0) return join_words(call, cost_word, place);
  if (lua_istable(lua, -1) && strcmp(column, "tags") == 0) return join_words(call, tag_word, place);
  if (lua_type(lua, -1) != LUA_TNUMBER) return read_text(call, -1, place);
  const double value = lua_tonumber(lua, -1);
  if (!isfinite(value)) luaL_error(lua, "ducat: %s must be a finite number", place);
  /* It may be an id, which must keep all its digits. */
  if (value >= 0 && value == floor(value)) return read_text(call, -1, place);
  *number = value;
  return NULL;
}

static void push_row(Call* call, int rows, size_t at, const char* name) {
  lua_rawgeti(call->lua, rows, (int)at + 1);
  if (!lua_istable(call->lua, -1))
    luaL_error(call->lua, "ducat: row %d of %s must be a table", (int)at + 1, name);
}

/* Every key of any row, and those that even a sheet of no rows needs. */
static void read_columns(Call* call, int rows, const char* name, const char* const* needed,
                         ducat_sheet* sheet) {
  lua_State* lua = call->lua;
  lua_newtable(lua);
  const int seen = lua_gettop(lua);
  for (; *needed != NULL; ++needed) set_flag(lua, *needed, true);
  for (size_t at = 0; at < sheet->row_count; ++at) {
    push_row(call, rows, at, name);
    for (lua_pushnil(lua); lua_next(lua, seen + 1);) {
      if (lua_type(lua, -2) != LUA_TSTRING)
        luaL_error(lua, "ducat: row %d of %s has a key that is not a string", (int)at + 1, name);
      lua_pushvalue(lua, -2);
      lua_insert(lua, -2);
      lua_rawset(lua, seen);
    }
    lua_pop(lua, 1);
  }
  const char** columns = scratch(call, count_entries(lua, seen), sizeof(char*));
  for (lua_pushnil(lua); lua_next(lua, seen); lua_pop(lua, 1))
    columns[sheet->column_count++] = read_text(call, seen + 1, "a column");
  qsort(columns, sheet->column_count, sizeof(char*), by_text);
  sheet->columns = columns;
  lua_pop(lua, 1);
}

static void read_cells(Call* call, int rows, const char* name, ducat_sheet* sheet) {
  const size_t width = sheet->column_count;
  const char** cells = scratch(call, sheet->row_count * width, sizeof(char*));
  double* numbers = scratch(call, sheet->row_count * width, sizeof(double));
  for (size_t row = 0, at = 0; row < sheet->row_count; ++row) {
    push_row(call, rows, row, name);
    for (size_t column = 0; column < width; ++column, ++at) {
      const char* key = sheet->columns[column];
      numbers[at] = NAN;
      if (!push_field(call, rows + 1, key)) continue;
      char place[96];
      snprintf(place, sizeof place, "%.40s in row %zu of %s", key, row + 1, name);
      cells[at] = read_cell(call, key, place, &numbers[at]);
      lua_settop(call->lua, rows + 1);
    }
    lua_settop(call->lua, rows);
  }
  sheet->cells = cells;
  sheet->numbers = numbers;
}

static const ducat_sheet* sheet_field(Call* call, int table, const char* name, const char* const* needed) {
  if (!push_field(call, table, name)) return NULL;
  const int rows = lua_gettop(call->lua);
  ducat_sheet* sheet = scratch(call, 1, sizeof *sheet);
  sheet->size = sizeof *sheet;
  if (lua_type(call->lua, rows) == LUA_TSTRING) {
    sheet->csv = read_text(call, rows, name);
  } else {
    sheet->row_count = expect_list(call, rows, name);
    read_columns(call, rows, name, needed, sheet);
    read_cells(call, rows, name, sheet);
  }
  lua_pop(call->lua, 1);
  return sheet;
}

const ducat_source* read_source(Call* call, int table) {
  ducat_source* source = scratch(call, 1, sizeof *source);
  source->size = sizeof *source;
  source->file = text_field(call, table, "economy_file");
  source->text = text_field(call, table, "economy_text");
  source->items = sheet_field(call, table, "items", (const char*[]){"name", NULL});
  source->listings = sheet_field(call, table, "listings", (const char*[]){"vendor", "item", NULL});
  return source;
}
