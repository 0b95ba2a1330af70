/* The Lua module is C on top of the C API, so that a Lua error never jumps over a C++ frame. Its scratch
 * memory belongs to Lua's collector, so that none leaks. */
#pragma once

#include <ducat/ducat.h>
#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>
#include <string.h>

#include "lua/inbox.h"
#include "lua/outcomes.h"

#if LUA_VERSION_NUM == 501
#define lua_rawlen lua_objlen
#define lua_getuservalue lua_getfenv
#define lua_setuservalue lua_setfenv
#endif

/* The userdata. Its user value caches names as handles. */
typedef struct Economy {
  ducat_economy handle;
  int64_t process; /* that opened it */
  int cached_names;
  int64_t now_ms; /* the clock, if the script keeps it */
  Inbox alerts;
  Inbox log;
  Outcomes outcomes;
} Economy;

/* Every method sees the economy at index 1, its arguments padded with nils, and then the anchor. */
enum { last_argument = 7, anchor_index = 8 };

/* A method in progress. After the first refusal nothing more is asked of ducat, and that refusal is returned.
 */
typedef struct Call {
  lua_State* lua;
  Economy* self;
  ducat_economy economy;
  ducat_code code;
  const char* message; /* NULL: ducat_last_error() */
  int anchored;
} Call;

static inline bool succeeded(Call* call, ducat_code code) { return (call->code = code) == DUCAT_OK; }

#define ASK(call, request) succeeded(call, (call)->code != DUCAT_OK ? (call)->code : (request))

/* In a forked child the inboxes are the parent's, and a thread that is gone may hold their locks. */
static inline bool is_inherited(const Economy* self) { return self->process != this_process(); }

/* There it refuses the call, with the cause that ducat gives for any other. */
static inline bool may_read_inboxes(Call* call) {
  return !is_inherited(call->self) || ASK(call, ducat_flush(call->economy));
}

typedef struct Method {
  const char* name;
  /* Pushes one result, or none for `true`, and returns how many. */
  int (*run)(Call* call);
} Method;

/* Each ends with a NULL name. */
extern const Method lifetime_methods[], price_methods[], ware_methods[], trade_methods[], offer_methods[],
    purchase_methods[], player_methods[], money_methods[], operator_methods[];

/* ducat.open, run as a method of the new userdata. */
int open_economy(Call* call);

/* ---- values.c. A wrong type raises an error that names `what`; index -1 is the top. ---- */

void refuse(Call* call, ducat_code code, const char* message);
/* Zeroed, and kept until the call ends. */
void* scratch(Call* call, size_t count, size_t size);
/* A string, or a whole number as its digits. Kept until the call ends. */
const char* read_text(Call* call, int index, const char* what);
/* The same, or NULL for nil. */
const char* read_optional_text(Call* call, int index, const char* what);
double read_number(Call* call, int index, const char* what);
int64_t read_whole(Call* call, int index, const char* what);
/* Nil is 1. One that is not whole is refused rather than raised, since players type these. */
int64_t read_quantity(Call* call, int index);
int64_t read_seconds_as_ms(Call* call, int index, const char* what);
void expect_table(Call* call, int index, const char* what);
/* Raises an error for any argument from `index` on. */
void expect_no_more(Call* call, int index, const char* why);
/* The length of a table that is a list and nothing else. */
size_t expect_list(Call* call, int index, const char* what);
/* False for nil. `keys` has a space before and after each that is allowed. */
bool expect_options(Call* call, int index, const char* what, const char* keys);

/* Fields are read raw, from a table at a positive index. This pushes one unless it is nil. */
bool push_field(Call* call, int table, const char* key);
const char* text_field(Call* call, int table, const char* key);
bool flag_field(Call* call, int table, const char* key);
double number_field(Call* call, int table, const char* key, double absent);
int64_t whole_field(Call* call, int table, const char* key, int64_t absent);
int64_t seconds_field_as_ms(Call* call, int table, const char* key);

/* ---- results.c ---- */

void push_whole(lua_State* lua, int64_t value);
/* These set a field of the table at the top. */
void set_whole(lua_State* lua, const char* key, int64_t value);
void set_number(lua_State* lua, const char* key, double value);
void set_seconds(lua_State* lua, const char* key, int64_t ms);
void set_text(lua_State* lua, const char* key, const char* value);
void set_flag(lua_State* lua, const char* key, bool value);
/* The total under `key`, or else the code's name under `code_key`. */
void set_price(lua_State* lua, const char* key, const char* code_key, ducat_code code, int64_t total);
/* A table of amounts by name. */
void set_amounts(lua_State* lua, const char* key, const ducat_amount* const* amounts, size_t count);
/* Sets `lines`, `totals` and `costs`. */
void set_bill(lua_State* lua, const ducat_bill* bill);
/* Pops a value onto the end of the list below it. */
void append(lua_State* lua);
/* Pushes what `build` makes of a reply that ducat owns. No finalizer can replace the reply meanwhile. */
int push_reply(Call* call, lua_CFunction build, void* reply);

/* ---- names.c ---- */

void forget_names(Call* call);
ducat_item read_item(Call* call, int index);
ducat_player read_player(Call* call, int index);
ducat_vendor read_vendor(Call* call, int index);
ducat_stat read_stat(Call* call, int index);
ducat_mission read_mission(Call* call, int index);
ducat_flow_source read_flow_source(Call* call, int index);
/* For these, nil is the empty handle. */
ducat_player read_anyone(Call* call, int index);
ducat_market read_market(Call* call, int index);
ducat_group read_group(Call* call, int index);
ducat_listing read_listing(Call* call, int index);
/* Sets `item` and, if there is one, `listing` in the table at the top. Only inside push_reply. */
void set_names(Call* call, ducat_item item, ducat_listing listing);
/* The items of a family or, with NULL, all. */
int push_item_names(Call* call, const char* family);
int push_market_names(Call* call);
int push_vendor_names(Call* call);

/* ---- source.c ---- */

/* From the fields economy_file, economy_text, items and listings. Kept until the call ends. */
const ducat_source* read_source(Call* call, int table);

/* ---- orders.c ---- */

/* An item and a quantity, or a cart; then the terms. */
typedef struct Order {
  ducat_line single;
  const ducat_line* cart; /* NULL: `single` */
  size_t count;
  ducat_terms terms;
} Order;

ducat_side read_side(Call* call, int index);
const char* side_name(ducat_side side);
ducat_terms read_terms(Call* call, int index);
Order read_order(Call* call, int index);
const ducat_line* lines_of(const Order* order);
ducat_reason read_reason(Call* call, int index);
