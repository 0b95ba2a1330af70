/* What players do. */
#include "lua/call.h"

static int record_for_player(Call* call, ducat_code (*record)(ducat_economy, ducat_player)) {
  const ducat_player player = read_player(call, 2);
  ASK(call, record(call->economy, player));
  return 0;
}

static int login_method(Call* call) { return record_for_player(call, ducat_login); }

static int logout_method(Call* call) { return record_for_player(call, ducat_logout); }

static int forget_method(Call* call) { return record_for_player(call, ducat_forget); }

static int give_name(Call* call, ducat_code (*give)(ducat_economy, ducat_player, const char*),
                     const char* what) {
  const ducat_player player = read_player(call, 2);
  const char* name = read_text(call, 3, what);
  ASK(call, give(call->economy, player, name));
  return 0;
}

static int set_account_method(Call* call) { return give_name(call, ducat_set_account, "account"); }

static int rename_method(Call* call) { return give_name(call, ducat_rename, "the new name"); }

static int complete_method(Call* call) {
  const ducat_player player = read_player(call, 2);
  const ducat_mission mission = read_mission(call, 3);
  const char* id = read_optional_text(call, 4, "id");
  ASK(call, ducat_complete_once(call->economy, player, mission, id));
  return 0;
}

static int change_stat(Call* call, bool add, const char* id) {
  const ducat_player player = read_player(call, 2);
  const ducat_stat stat = read_stat(call, 3);
  const double value = read_number(call, 4, "a stat's value");
  ASK(call, add ? ducat_add_stat_once(call->economy, player, stat, value, id)
                : ducat_set_stat(call->economy, player, stat, value));
  return 0;
}

static int set_stat_method(Call* call) { return change_stat(call, false, NULL); }

static int add_stat_method(Call* call) { return change_stat(call, true, read_optional_text(call, 5, "id")); }

/* A table of names and numbers, as the C API takes it. */
typedef struct Pairs {
  size_t count;
  const char** names;
  double* numbers;
  int64_t* wholes;
} Pairs;

static Pairs pairs_field(Call* call, int owner, const char* key, bool whole) {
  lua_State* lua = call->lua;
  Pairs pairs = {0};
  if (!push_field(call, owner, key)) return pairs;
  const int table = lua_gettop(lua);
  expect_table(call, table, key);
  size_t room = 0;
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) ++room;
  pairs.names = scratch(call, room, sizeof(char*));
  pairs.numbers = scratch(call, room, sizeof(double));
  pairs.wholes = scratch(call, room, sizeof(int64_t));
  for (lua_pushnil(lua); pairs.count < room && lua_next(lua, table); lua_pop(lua, 1), ++pairs.count) {
    const char* name = pairs.names[pairs.count] = read_text(call, table + 1, "a name");
    pairs.numbers[pairs.count] = read_number(call, -1, name);
    if (whole) pairs.wholes[pairs.count] = read_whole(call, -1, name);
  }
  lua_settop(lua, table - 1);
  return pairs;
}

static int change_stats_method(Call* call) {
  const ducat_player player = read_player(call, 2);
  expect_table(call, 3, "the changes");
  expect_options(call, 3, "the changes", " set add ");
  const Pairs parts[] = {pairs_field(call, 3, "set", false), pairs_field(call, 3, "add", false)};
  ducat_stat_change* changes = scratch(call, parts[0].count + parts[1].count, sizeof *changes);
  size_t count = 0;
  for (int add = 0; add <= 1; ++add) {
    for (size_t at = 0; at < parts[add].count; ++at) {
      lua_pushstring(call->lua, parts[add].names[at]);
      changes[count++] =
          (ducat_stat_change){sizeof *changes, read_stat(call, -1), parts[add].numbers[at], add};
      lua_pop(call->lua, 1);
    }
  }
  const char* id = read_optional_text(call, 4, "id");
  ASK(call, ducat_change_stats_once(call->economy, player, changes, count, id));
  return 0;
}

static int report_population_method(Call* call) {
  const char* segment = read_text(call, 2, "segment");
  const int64_t count = read_whole(call, 3, "count");
  ASK(call, ducat_report_population(call->economy, segment, count));
  return 0;
}

static int join_method(Call* call) {
  const ducat_player player = read_player(call, 2);
  const ducat_group group = read_group(call, 3);
  ASK(call, ducat_join(call->economy, player, group));
  return 0;
}

static int add_influence_method(Call* call) {
  const ducat_group group = read_group(call, 2);
  const double points = read_number(call, 3, "points");
  const ducat_market market = read_market(call, 4);
  const char* id = read_optional_text(call, 5, "id");
  ASK(call, ducat_add_influence_once(call->economy, group, points, market, id));
  return 0;
}

static int import_players_method(Call* call) {
  const size_t count = expect_list(call, 2, "the players");
  ducat_imported_player* players = scratch(call, count, sizeof *players);
  const int row = lua_gettop(call->lua) + 1;
  for (size_t at = 0; at < count; ++at) {
    lua_rawgeti(call->lua, 2, (int)at + 1);
    expect_table(call, row, "a player");
    expect_options(call, row, "a player", " name last_seen stats missions ");
    const Pairs stats = pairs_field(call, row, "stats", false);
    const Pairs missions = pairs_field(call, row, "missions", true);
    const char* name = text_field(call, row, "name");
    if (name == NULL) return luaL_error(call->lua, "ducat: player %d of the list has no name", (int)at + 1);
    players[at] = (ducat_imported_player){sizeof *players,
                                          name,
                                          seconds_field_as_ms(call, row, "last_seen"),
                                          stats.names,
                                          stats.numbers,
                                          stats.count,
                                          missions.names,
                                          missions.wholes,
                                          missions.count};
    lua_pop(call->lua, 1);
  }
  ASK(call, ducat_import_players(call->economy, players, count));
  return 0;
}

const Method player_methods[] = {{"login", login_method},
                                 {"logout", logout_method},
                                 {"forget", forget_method},
                                 {"set_account", set_account_method},
                                 {"rename", rename_method},
                                 {"complete", complete_method},
                                 {"set_stat", set_stat_method},
                                 {"add_stat", add_stat_method},
                                 {"change_stats", change_stats_method},
                                 {"report_population", report_population_method},
                                 {"join", join_method},
                                 {"add_influence", add_influence_method},
                                 {"import_players", import_players_method},
                                 {NULL, NULL}};
