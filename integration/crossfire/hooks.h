// All that Crossfire calls. hook.py says from where.
#ifndef DUCAT_CROSSFIRE_HOOKS_H
#define DUCAT_CROSSFIRE_HOOKS_H

#include "global.h"

// Ends the server if the economy cannot be opened.
void economy_open(void);
void economy_tick(void);
void economy_close(void);

// What this purse gains or loses for the rest of the game's tick is a flow of that source.
void purses_expect(object* who, const char* source);
// A save that is no backup ends the visit, and destroys the inventory.
void purses_save(object* who, int is_backup);
void purses_forget(const char* name);

uint64_t buying_show(const object* goods, object* buyer);
// Buys all that the player carries unpaid, and returns whether they may leave.
int buying_check_out(object* buyer);
// The price that Crossfire is to take now. If it is more than the player has, nothing was bought.
uint64_t buying_charge(object* goods, object* buyer);

uint64_t selling_show(const object* goods, object* seller);
// The player is about to drop this stack, or a part of it.
void selling_expect(object* seller, const object* stack);
// Sells goods that were just dropped, or hands them back.
void selling_drop(object* goods, object* seller);
// The price that Crossfire is to pay now. If it is 0, nothing was sold.
uint64_t selling_pay(object* goods, object* seller);

#endif
