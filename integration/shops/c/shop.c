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

static void show_price(const char* label, const ducat_ware_side* side) {
  side->code == DUCAT_OK ? printf("%s %" PRId64, label, side->price) : printf("%s -", label);
}

static void show_window(ducat_economy economy, ducat_player player, ducat_vendor vendor) {
  enum { rows = 20 };
  ducat_ware wares[rows] = {{.size = sizeof *wares}};
  size_t count;
  must(ducat_wares(economy, player, vendor, wares, rows, NULL, &count));
  for (size_t at = 0; at < count && at < rows; ++at) {
    const char* name;
    must(ducat_item_name(economy, wares[at].item, &name));
    printf("%s", name);
    show_price(": buy", &wares[at].buy);
    show_price(", sell", &wares[at].sell);
    printf("\n");
  }
}

static void buy(ducat_economy economy, ducat_player player, ducat_vendor vendor, ducat_item item,
                int quantity, int64_t* wallet) {
  const ducat_terms terms = {
      .size = sizeof terms, .flags = DUCAT_HAS_WALLET, .vendor = vendor, .wallet = *wallet};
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
  ducat_vendor alchemist;
  ducat_item potion;
  int64_t wallet = 1000;
  must(ducat_open(&options, &economy));
  must(ducat_find_player(economy, "alice", &player));
  must(ducat_find_vendor(economy, "alchemist", &alchemist));
  must(ducat_find_item(economy, "health_potion", &potion));

  must(ducat_login(economy, player));
  show_window(economy, player, alchemist);
  buy(economy, player, alchemist, potion, 5, &wallet);
  buy(economy, player, alchemist, potion, 50, &wallet);
  const ducat_terms terms = {.size = sizeof terms, .vendor = alchemist};
  ducat_receipt receipt = {.size = sizeof receipt};
  if (ducat_sell(economy, player, potion, 2, &terms, &receipt) == DUCAT_OK) {
    wallet += receipt.total;
    printf("sold 2 for %" PRId64 "\n", receipt.total);
  }
  printf("wallet: %" PRId64 "\n", wallet);
  must(ducat_logout(economy, player));
  must(ducat_close(economy));
  return 0;
}
