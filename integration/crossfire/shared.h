// What the files behind the hooks share. They run on the game's one thread.
#ifndef DUCAT_CROSSFIRE_SHARED_H
#define DUCAT_CROSSFIRE_SHARED_H

#include <ducat/ducat.h>
#include <stdbool.h>

#include "hooks.h"
#include "shop.h"
#include "sproto.h"

// An order has one modifier, and Crossfire exempts some goods from haggling, so a bill is two orders.
enum { BASKET_HAGGLED, BASKET_FIXED, BASKETS };
enum { OFFERS_KEPT = 64 };

// What a player was last told that their unpaid goods cost.
typedef struct told_bill {
  uint64_t contents;  // a hash
  int64_t totals[BASKETS];
} told_bill;

typedef struct told_offer {
  tag_t stack;
  uint32_t quantity;
  int64_t total;
} told_offer;

// A character who is in the game.
typedef struct visitor {
  struct visitor* next;
  sstring name;
  bool is_logged_in;
  bool is_present;
  bool is_saveable;
  int64_t explained;  // the purse, by the trades and flows that ducat has
  int64_t reported;   // the purse that ducat has, or -1
  const char* source;
  int64_t last_trade;
  told_bill bill;
  told_offer offers[OFFERS_KEPT];  // a ring
  size_t next_offer;
} visitor;

extern ducat_economy game_economy;

// Empty if ducat refuses the name, so that the call which gets it fails.
ducat_player economy_player(const char* name);
// At the shop where they stand.
ducat_terms economy_terms(const object* who);
// `worth` is Crossfire's price of the whole stack.
ducat_line economy_line(const object* goods, double worth);
// Tells the player why ducat's latest call failed.
void economy_tell_refusal(const object* who, ducat_code code);
// `sentence` has one %s, for the sum in coins.
void economy_tell_sum(const object* who, const char* sentence, int64_t sum);

// Starts the visit if need be. NULL for anything but a character in the game.
visitor* purses_visitor(object* who);
// `gain` is what the purse is about to get, or if negative to lose.
void purses_note_trade(visitor* guest, int64_t gain, int64_t event);
void purses_tick(void);

// Tells the player their bill if their unpaid goods have changed.
void buying_update_bill(object* buyer);

#endif
