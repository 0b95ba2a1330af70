// Logins, wallets and flows. Coins are objects that any script can make, so purses are counted at each tick.
// While ducat refuses a report, as on a full disk, it stays owed and is made at a later tick.
#include <stdlib.h>
#include <string.h>

#include "shared.h"

enum { SAVE_PATIENCE_MS = 1000 };

static const char unknown_source[] = "other";
static visitor* visitors;

// Closed containers count too, or opening one would be income.
static int64_t coins_in(const object* holder) {
  int64_t sum = 0;
  for (const object* each = holder->inv; each != NULL; each = each->below)
    sum += each->type == MONEY ? (int64_t)each->nrof * each->value : coins_in(each);
  return sum;
}

static bool is_in_game(const object* who) {
  if (who->type != PLAYER || who->contr == NULL || QUERY_FLAG(who, FLAG_REMOVED)) return false;
  switch (who->contr->state) {
    case ST_PLAY_AGAIN:
    case ST_ROLL_STAT:
    case ST_CHANGE_CLASS:
    case ST_GET_NAME:
    case ST_GET_PASSWORD:
    case ST_CONFIRM_PASSWORD: return false;
    default: return true;
  }
}

static visitor* find_visitor(const char* name) {
  visitor* guest = visitors;
  while (guest != NULL && strcmp(guest->name, name) != 0) guest = guest->next;
  return guest;
}

static void count_purse(visitor* guest, const object* who) {
  const int64_t purse = coins_in(who);
  guest->is_saveable = who->stats.exp != 0;
  if (guest->is_logged_in && purse == guest->explained && purse == guest->reported) return;

  const ducat_player owner = economy_player(guest->name);
  if (!guest->is_logged_in) guest->is_logged_in = ducat_login(game_economy, owner) == DUCAT_OK;
  ducat_flow flow = {.size = sizeof flow, .amount = purse - guest->explained, .player = owner};
  if (flow.amount != 0 && ducat_find_flow_source(game_economy, guest->source, &flow.source) == DUCAT_OK &&
      ducat_report_flow(game_economy, &flow) == DUCAT_OK)
    guest->explained = purse;
  ducat_stat wallet;
  if (guest->explained != guest->reported && ducat_find_stat(game_economy, "purse", &wallet) == DUCAT_OK &&
      ducat_set_stat(game_economy, owner, wallet, (double)guest->explained) == DUCAT_OK)
    guest->reported = guest->explained;
}

// Crossfire keeps no character without experience, and gives its name to the next who asks.
static void end_visit(visitor* guest) {
  const ducat_player owner = economy_player(guest->name);
  if ((guest->is_saveable ? ducat_logout : ducat_forget)(game_economy, owner) != DUCAT_OK) return;
  visitor** link = &visitors;
  while (*link != guest) link = &(*link)->next;
  *link = guest->next;
  free_string(guest->name);
  free(guest);
}

visitor* purses_visitor(object* who) {
  if (!is_in_game(who)) return NULL;
  visitor* guest = find_visitor(who->name);
  if (guest != NULL) return guest;
  guest = malloc(sizeof *guest);
  if (guest == NULL) fatal(OUT_OF_MEMORY);
  *guest = (visitor){.next = visitors,
                     .name = add_string(who->name),
                     .explained = coins_in(who),
                     .reported = -1,
                     .source = unknown_source};
  visitors = guest;
  count_purse(guest, who);
  return guest;
}

void purses_note_trade(visitor* guest, int64_t gain, int64_t event) {
  guest->explained += gain;
  guest->last_trade = event;
}

void purses_expect(object* who, const char* source) {
  visitor* const guest = purses_visitor(who);
  if (guest == NULL || strcmp(guest->source, source) == 0) return;
  count_purse(guest, who);
  guest->source = source;
}

void purses_tick(void) {
  for (player* each = first_player; each != NULL; each = each->next) {
    visitor* const guest = purses_visitor(each->ob);
    if (guest == NULL) continue;
    count_purse(guest, each->ob);
    guest->source = unknown_source;
    guest->is_present = true;
  }
  for (visitor *guest = visitors, *next; guest != NULL; guest = next) {
    next = guest->next;
    const bool is_gone = !guest->is_present;
    guest->is_present = false;
    if (is_gone) end_visit(guest);
  }
}

void purses_save(object* who, int is_backup) {
  // A connection that has not logged in yet may bear the name of one that has.
  const bool is_playing = who->type == PLAYER && (is_in_game(who) || who->contr->state == ST_PLAYING);
  visitor* const guest = is_playing ? find_visitor(who->name) : NULL;
  if (guest == NULL) return;
  count_purse(guest, who);
  // So that a crash does not leave a saved purse ahead of the journal.
  if (ducat_wait_durable(game_economy, guest->last_trade, SAVE_PATIENCE_MS) != DUCAT_OK)
    LOG(llevError, "ducat: %s is saved with trades that are not: %s\n", who->name, ducat_last_error());
  if (!is_backup) end_visit(guest);
}

void purses_forget(const char* name) {
  visitor* const guest = find_visitor(name);
  if (guest == NULL) return;
  guest->is_saveable = false;
  end_visit(guest);
}
