/* What operators do and see. */
#include "lua/call.h"

static int build_change(lua_State* lua) {
  const ducat_config_change* change = lua_touserdata(lua, 1);
  lua_newtable(lua);
  lua_newtable(lua);
  for (size_t at = 0; at < change->difference_count; ++at) {
    lua_pushstring(lua, change->differences[at]);
    append(lua);
  }
  lua_setfield(lua, -2, "differences");
  lua_newtable(lua);
  for (size_t at = 0; at < change->price_count; ++at) {
    const ducat_price_change* price = change->prices[at];
    lua_newtable(lua);
    set_text(lua, "item", price->item);
    set_text(lua, "market", price->market);
    if (price->vendor[0] != '\0') set_text(lua, "vendor", price->vendor);
    if (price->listing[0] != '\0') set_text(lua, "listing", price->listing);
    set_text(lua, "side", side_name(price->side));
    set_price(lua, "before", "before_code", price->before_code, price->before);
    set_price(lua, "after", "after_code", price->after_code, price->after);
    append(lua);
  }
  lua_setfield(lua, -2, "prices");
  return 1;
}

/* A file's name, or a table. */
static const ducat_source* read_new_economy(Call* call) {
  if (lua_istable(call->lua, 2)) {
    expect_options(call, 2, "the source", " economy_file economy_text items listings ");
    return read_source(call, 2);
  }
  ducat_source* source = scratch(call, 1, sizeof *source);
  *source = (ducat_source){.size = sizeof *source, .file = read_text(call, 2, "the file")};
  return source;
}

static int apply_method(Call* call) {
  const ducat_source* source = read_new_economy(call);
  const ducat_reason reason = read_reason(call, 3);
  ducat_config_change change = {.size = sizeof change};
  if (!ASK(call, ducat_apply_source(call->economy, source, &reason, &change))) return 0;
  return push_reply(call, build_change, &change);
}

static int preview_method(Call* call) {
  const ducat_source* source = read_new_economy(call);
  ducat_config_change change = {.size = sizeof change};
  if (!ASK(call, ducat_preview_source(call->economy, source, &change))) return 0;
  return push_reply(call, build_change, &change);
}

static int set_quota_method(Call* call) {
  const char* rule = read_text(call, 2, "rule");
  const double quota = read_number(call, 3, "quota");
  const ducat_reason reason = read_reason(call, 4);
  ASK(call, ducat_set_quota(call->economy, rule, quota, &reason));
  return 0;
}

/* Nil is an error, so that a misspelt variable cannot mean everything. */
static ducat_target read_target(Call* call) {
  ducat_target target = {.size = sizeof target};
  if (lua_istable(call->lua, 2)) {
    expect_options(call, 2, "the target", " item family market ");
    target.item = text_field(call, 2, "item");
    target.family = text_field(call, 2, "family");
    target.market = text_field(call, 2, "market");
  } else {
    target.item = read_text(call, 2, "the target");
  }
  return target;
}

static const double* optional_price(Call* call, const char* side, double* price) {
  if (!push_field(call, 3, side)) return NULL;
  *price = read_number(call, -1, side);
  return price;
}

static int pin_method(Call* call) {
  const ducat_target target = read_target(call);
  double prices[2];
  const bool given = expect_options(call, 3, "the prices", " buy sell ");
  const double* buy = given ? optional_price(call, "buy", &prices[0]) : NULL;
  const double* sell = given ? optional_price(call, "sell", &prices[1]) : NULL;
  const ducat_reason reason = read_reason(call, 4);
  ASK(call, ducat_pin(call->economy, &target, buy, sell, &reason));
  return 0;
}

static int act_on_target(Call* call,
                         ducat_code (*act)(ducat_economy, const ducat_target*, const ducat_reason*)) {
  const ducat_target target = read_target(call);
  const ducat_reason reason = read_reason(call, 3);
  ASK(call, act(call->economy, &target, &reason));
  return 0;
}

static int unpin_method(Call* call) { return act_on_target(call, ducat_unpin); }

static int freeze_method(Call* call) { return act_on_target(call, ducat_freeze); }

static int thaw_method(Call* call) { return act_on_target(call, ducat_thaw); }

static int reset_marks_method(Call* call) { return act_on_target(call, ducat_reset_marks); }

static int reset_counters_method(Call* call) {
  const ducat_target target = read_target(call);
  const char* rule = read_optional_text(call, 3, "rule");
  const ducat_player player = read_anyone(call, 4);
  const ducat_reason reason = read_reason(call, 5);
  ASK(call, ducat_reset_counters(call->economy, &target, rule, player, &reason));
  return 0;
}

static int confirm_leap_method(Call* call) {
  const ducat_reason reason = read_reason(call, 2);
  ASK(call, ducat_confirm_leap(call->economy, &reason));
  return 0;
}

static void push_cluster(lua_State* lua, const ducat_cluster_status* cluster) {
  lua_newtable(lua);
  set_text(lua, "realm", cluster->realm);
  set_text(lua, "node", cluster->node);
  set_whole(lua, "position", cluster->position);
  set_seconds(lua, "staleness", cluster->staleness_ms);
  set_text(lua, "hash", cluster->hash);
  set_whole(lua, "hash_position", cluster->hash_position);
  lua_newtable(lua);
  for (size_t at = 0; at < cluster->node_count; ++at) {
    const ducat_node_status* node = cluster->nodes[at];
    lua_newtable(lua);
    set_text(lua, "name", node->name);
    set_whole(lua, "lag", node->lag);
    set_seconds(lua, "silence", node->silence_ms);
    set_whole(lua, "online", node->online);
    set_flag(lua, "agrees", node->agrees);
    append(lua);
  }
  lua_setfield(lua, -2, "nodes");
}

static int build_status(lua_State* lua) {
  const ducat_status* status = lua_touserdata(lua, 1);
  lua_newtable(lua);
  set_seconds(lua, "now", status->now_ms);
  set_whole(lua, "last_event", status->last_event);
  set_whole(lua, "durable_event", status->durable_event);
  set_whole(lua, "players", status->players);
  set_whole(lua, "online", status->online);
  set_whole(lua, "player_counters", status->player_counters);
  set_whole(lua, "checkpoints", status->checkpoints);
  set_whole(lua, "queue_depth", status->queue_depth);
  set_seconds(lua, "commit_lag", status->commit_lag_ms);
  set_seconds(lua, "held_leap", status->held_leap_ms);
  set_seconds(lua, "clock_behind", status->clock_behind_ms);
  set_flag(lua, "available", status->available);
  if (!status->available) set_text(lua, "problem", status->problem);
  if (status->cluster != NULL) {
    push_cluster(lua, status->cluster);
    lua_setfield(lua, -2, "cluster");
  }
  return 1;
}

static int status_method(Call* call) {
  ducat_status status = {.size = sizeof status};
  if (!ASK(call, ducat_get_status(call->economy, &status))) return 0;
  return push_reply(call, build_status, &status);
}

static int build_text(lua_State* lua) {
  lua_pushstring(lua, *(const char**)lua_touserdata(lua, 1));
  return 1;
}

static int metrics_method(Call* call) {
  const char* text = NULL;
  if (!ASK(call, ducat_metrics(call->economy, &text))) return 0;
  return push_reply(call, build_text, &text);
}

const Method operator_methods[] = {{"apply", apply_method},
                                   {"preview", preview_method},
                                   {"set_quota", set_quota_method},
                                   {"pin", pin_method},
                                   {"unpin", unpin_method},
                                   {"freeze", freeze_method},
                                   {"thaw", thaw_method},
                                   {"reset_marks", reset_marks_method},
                                   {"reset_counters", reset_counters_method},
                                   {"confirm_leap", confirm_leap_method},
                                   {"status", status_method},
                                   {"metrics", metrics_method},
                                   {NULL, NULL}};
