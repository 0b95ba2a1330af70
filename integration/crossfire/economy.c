// The economy's lifetime, and Crossfire's things in ducat's terms.
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "shared.h"

// Prices drift at each of ducat's ticks. Between them, a player has time to accept a large bill.
enum { SECONDS_PER_TICK = 5 };

ducat_economy game_economy;

void economy_open(void) {
  char economy_file[HUGE_BUF];
  char database_file[HUGE_BUF];
  snprintf(economy_file, sizeof economy_file, "%s/ducat/economy.toml", settings.confdir);
  snprintf(database_file, sizeof database_file, "%s/economy.db", settings.localdir);
  const ducat_options options = {.size = sizeof options,
                                 .economy_file = economy_file,
                                 .database_file = database_file,
                                 .flags = DUCAT_MANUAL_TICKS};
  if (ducat_open(&options, &game_economy) == DUCAT_OK) return;
  LOG(llevError, "ducat: %s\n", ducat_last_error());
  exit(EXIT_FAILURE);
}

void economy_tick(void) {
  static time_t ticked;
  const time_t due = time(NULL) / SECONDS_PER_TICK;
  if (due != ticked && ducat_tick(game_economy) == DUCAT_OK) ticked = due;
  purses_tick();
  for (player* each = first_player; each != NULL; each = each->next) buying_update_bill(each->ob);
}

void economy_close(void) {
  if (game_economy.bits != 0 && ducat_close(game_economy) != DUCAT_OK)
    LOG(llevError, "ducat: %s\n", ducat_last_error());
}

ducat_player economy_player(const char* name) {
  ducat_player found = {0};
  ducat_find_player(game_economy, name, &found);
  return found;
}

ducat_terms economy_terms(const object* who) {
  ducat_terms terms = {.size = sizeof terms};
  // A shop that the file lacks, as on a random map, trades as the market itself.
  ducat_find_vendor(game_economy, who->map->path, &terms.vendor);
  return terms;
}

// Goods of one archetype share an item only if they are alike in value, or junk would move artifacts' prices.
static ducat_item item_of(const object* goods) {
  const object* const plain = &goods->arch->clone;
  const double ratio =
      (double)price_base(goods) / NROF(goods) / (plain->value * (plain->type == GEM ? 1.0 : 4.0));
  const double grade = pow(10, round(log10(ratio)));
  char name[MAX_BUF];
  snprintf(name, sizeof name, grade == 1 ? "%s" : "%s_x%g", goods->arch->name, grade);
  ducat_item item = {0};
  if (ducat_find_item(game_economy, name, &item) != DUCAT_OK) ducat_find_item(game_economy, "other", &item);
  return item;
}

ducat_line economy_line(const object* goods, double worth) {
  return (ducat_line){.size = sizeof(ducat_line),
                      .item = item_of(goods),
                      .quantity = NROF(goods),
                      .flags = DUCAT_HAS_BASE_PRICE,
                      .base_price = worth / NROF(goods)};
}

void economy_tell_refusal(const object* who, ducat_code code) {
  // Other messages may name the server's files.
  const bool is_for_players = code == DUCAT_FROZEN || code == DUCAT_LIMIT_REACHED ||
                              code == DUCAT_NOT_TRADED || code == DUCAT_BAD_QUANTITY;
  if (!is_for_players) LOG(llevInfo, "ducat refused %s: %s\n", who->name, ducat_last_error());
  draw_ext_info_format(NDI_UNIQUE, 0, who, MSG_TYPE_SHOP, MSG_TYPE_SHOP_MISC, "The shopkeeper refuses: %s.",
                       is_for_players ? ducat_last_error() : "that cannot be traded just now");
}

void economy_tell_sum(const object* who, const char* sentence, int64_t sum) {
  char* const in_coins = cost_str((uint64_t)sum);
  draw_ext_info_format(NDI_UNIQUE, 0, who, MSG_TYPE_SHOP, MSG_TYPE_SHOP_PAYMENT, sentence, in_coins);
  free(in_coins);
}
