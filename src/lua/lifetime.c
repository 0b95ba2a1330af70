/* Opening, closing, time and durability. */
#include "lua/call.h"

static const char* const level_names[] = {"", "debug", "info", "warning", "error", "off"};

static void receive_alert(void* self, const ducat_alert* alert) {
  inbox_put(&((Economy*)self)->alerts, alert->kind, alert->at_ms, alert->subject, alert->message);
}

static void receive_log(void* self, int64_t level, const char* line) {
  inbox_put(&((Economy*)self)->log, level_names[level], 0, "", line);
}

static int64_t scripts_clock(void* self) { return shared_get(&((Economy*)self)->now_ms); }

static int32_t read_log_level(Call* call, int table) {
  const char* name = text_field(call, table, "log_level");
  if (name == NULL) return 0;
  for (int32_t level = DUCAT_LOG_DEBUG; level <= DUCAT_LOG_OFF; ++level) {
    if (strcmp(name, level_names[level]) == 0) return level;
  }
  return luaL_error(call->lua, "ducat: log_level must be debug, info, warning, error or off, not %s", name);
}

static void read_cluster(Call* call, int table, ducat_cluster_options* cluster) {
  expect_options(call, table, "cluster",
                 " servers realm node replicas credentials_file ca_file certificate_file key_file timeout"
                 " join_timeout node_timeout hash_interval snapshot_bytes ");
  cluster->servers = text_field(call, table, "servers");
  cluster->realm = text_field(call, table, "realm");
  cluster->node = text_field(call, table, "node");
  cluster->credentials_file = text_field(call, table, "credentials_file");
  cluster->ca_file = text_field(call, table, "ca_file");
  cluster->certificate_file = text_field(call, table, "certificate_file");
  cluster->key_file = text_field(call, table, "key_file");
  cluster->replicas = whole_field(call, table, "replicas", 0);
  cluster->timeout_ms = seconds_field_as_ms(call, table, "timeout");
  cluster->join_timeout_ms = seconds_field_as_ms(call, table, "join_timeout");
  cluster->node_timeout_ms = seconds_field_as_ms(call, table, "node_timeout");
  cluster->hash_interval_ms = seconds_field_as_ms(call, table, "hash_interval");
  cluster->snapshot_bytes = whole_field(call, table, "snapshot_bytes", 0);
}

static void read_options(Call* call, ducat_options* options, ducat_cluster_options* cluster) {
  expect_options(call, 2, "the options",
                 " economy_file economy_text items listings database_file manual_ticks now tick_interval"
                 " stall_timeout queue_limit admin_channel log_level collect_log cluster ");
  if (push_field(call, 2, "cluster")) {
    luaL_checkstack(call->lua, 32, NULL);
    read_cluster(call, lua_gettop(call->lua), cluster);
    options->cluster = cluster;
  }
  options->source = read_source(call, 2);
  options->database_file = text_field(call, 2, "database_file");
  options->tick_interval_ms = seconds_field_as_ms(call, 2, "tick_interval");
  options->stall_timeout_ms = seconds_field_as_ms(call, 2, "stall_timeout");
  options->queue_limit = whole_field(call, 2, "queue_limit", 0);
  options->log_level = read_log_level(call, 2);
  if (flag_field(call, 2, "collect_log")) options->on_log = receive_log;
  if (flag_field(call, 2, "manual_ticks")) options->flags |= DUCAT_MANUAL_TICKS;
  if (push_field(call, 2, "admin_channel") && !flag_field(call, 2, "admin_channel")) {
    options->flags |= DUCAT_NO_ADMIN_CHANNEL;
  }
  if (push_field(call, 2, "now")) {
    call->self->now_ms = read_seconds_as_ms(call, -1, "now");
    options->clock = scripts_clock;
    options->flags |= DUCAT_MANUAL_TICKS;
  }
}

int open_economy(Call* call) {
  ducat_options options = {.size = sizeof options, .user = call->self, .on_alert = receive_alert};
  ducat_cluster_options cluster = {.size = sizeof cluster};
  if (lua_istable(call->lua, 2)) {
    expect_no_more(call, 3, "the table holds all the options");
    read_options(call, &options, &cluster);
  } else {
    expect_no_more(call, 4, "pass one table to give options");
    options.economy_file = read_text(call, 2, "the economy file");
    if (!lua_isnil(call->lua, 3)) options.database_file = read_text(call, 3, "the database file");
  }
  forget_names(call);
  ASK(call, ducat_open(&options, &call->self->handle));
  lua_pushvalue(call->lua, 1);
  return 1;
}

static int close_method(Call* call) {
  ASK(call, ducat_close(call->economy));
  return 0;
}

static int tick_method(Call* call) {
  if (lua_isnil(call->lua, 2)) {
    ASK(call, ducat_tick(call->economy));
  } else {
    const int64_t now_ms = read_seconds_as_ms(call, 2, "the time");
    shared_set(&call->self->now_ms, now_ms);
    ASK(call, ducat_tick_to(call->economy, now_ms));
  }
  return 0;
}

static int now_method(Call* call) {
  int64_t now_ms = 0;
  ASK(call, ducat_now(call->economy, &now_ms));
  lua_pushnumber(call->lua, (double)now_ms / 1000);
  return 1;
}

static int flush_method(Call* call) {
  ASK(call, ducat_flush(call->economy));
  return 0;
}

static int wait_durable_method(Call* call) {
  const int64_t event = read_whole(call, 2, "event");
  const int64_t timeout_ms = read_seconds_as_ms(call, 3, "the timeout");
  ASK(call, ducat_wait_durable(call->economy, event, timeout_ms));
  return 0;
}

static int durable_event_method(Call* call) {
  int64_t event = 0;
  ASK(call, ducat_durable_event(call->economy, &event));
  push_whole(call->lua, event);
  return 1;
}

static int push_letters(Call* call, Inbox* inbox, const char* kind_key) {
  if (!may_read_inboxes(call)) return 0;
  lua_State* lua = call->lua;
  lua_newtable(lua);
  Letter letter;
  for (int taken = 0; taken < inbox_capacity && inbox_take(inbox, &letter); ++taken) {
    lua_newtable(lua);
    set_text(lua, kind_key, letter.kind);
    set_text(lua, "message", letter.message);
    if (letter.at_ms != 0) set_seconds(lua, "at", letter.at_ms);
    if (letter.subject[0] != '\0') set_text(lua, "subject", letter.subject);
    append(lua);
  }
  return 1;
}

static int alerts_method(Call* call) { return push_letters(call, &call->self->alerts, "kind"); }

static int log_method(Call* call) { return push_letters(call, &call->self->log, "level"); }

const Method lifetime_methods[] = {{"close", close_method},
                                   {"tick", tick_method},
                                   {"now", now_method},
                                   {"flush", flush_method},
                                   {"wait_durable", wait_durable_method},
                                   {"durable_event", durable_event_method},
                                   {"alerts", alerts_method},
                                   {"log", log_method},
                                   {NULL, NULL}};
