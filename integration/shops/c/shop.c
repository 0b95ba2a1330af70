/* A visit to a shop.
 *   cc shop.c $(pkg-config --cflags --libs ducat) -o shop && ducat init && ./shop economy.toml economy.db */
#include <ducat/ducat.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void must(ducat_code code) {
  if (code == DUCAT_OK) return;
  fprintf(stderr, "%s\n", ducat_last_error());
  exit(1);
}

static void show_price(const char* label, ducat_code code, int64_t total) {
  code == DUCAT_OK ? printf("%s %" PRId64, label, total) : printf("%s -", label);
}

static void show_list(ducat_economy economy, ducat_player player) {
  const ducat_item* items;
  size_t count;
  must(ducat_items(economy, NULL, &items, &count));
  for (size_t at = 0; at < count; ++at) {
    ducat_item_prices row = {.size = sizeof row, .item = items[at]};
    const char* name;
    must(ducat_prices(economy, player, &row, 1, NULL));
    must(ducat_item_name(economy, row.item, &name));
    printf("%s", name);
    show_price(": buy", row.buy_code, row.buy);
    show_price(", sell", row.sell_code, row.sell);
    printf("\n");
  }
}

static void buy(ducat_economy economy, ducat_player player, ducat_item item, int quantity, int64_t* wallet) {
  const ducat_terms terms = {.size = sizeof terms, .limit = *wallet, .flags = DUCAT_HAS_LIMIT};
  ducat_receipt receipt = {.size = sizeof receipt};
  const ducat_code code = ducat_buy(economy, player, item, quantity, &terms, &receipt);
  if (code == DUCAT_OK) {
    *wallet -= receipt.total;
    printf("bought %d for %" PRId64 "\n", quantity, receipt.total);
  } else {
    printf("cannot buy %d: %s\n", quantity, ducat_code_name(code));
  }
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: shop ECONOMY.toml DATABASE\n");
    return 2;
  }
  const ducat_options options = {.size = sizeof options, .economy_file = argv[1], .database_file = argv[2]};
  ducat_economy economy;
  ducat_player player;
  ducat_item potion;
  int64_t wallet = 1000;
  must(ducat_open(&options, &economy));
  must(ducat_find_player(economy, "alice", &player));
  must(ducat_find_item(economy, "health_potion", &potion));

  must(ducat_login(economy, player));
  show_list(economy, player);
  buy(economy, player, potion, 5, &wallet);
  buy(economy, player, potion, 50, &wallet);
  ducat_receipt receipt = {.size = sizeof receipt};
  if (ducat_sell(economy, player, potion, 2, NULL, &receipt) == DUCAT_OK) {
    wallet += receipt.total;
    printf("sold 2 for %" PRId64 "\n", receipt.total);
  }
  printf("wallet: %" PRId64 "\n", wallet);
  must(ducat_logout(economy, player));
  must(ducat_close(economy));
  return 0;
}
