/* What became of orders that were sent without waiting. They stay here until the script asks, and none is
 * dropped. */
#pragma once

#include <ducat/ducat.h>
#include <stdbool.h>

#include "system/for_c.h"

typedef struct Outcome {
  struct Outcomes* owner;
  struct Outcome* next;
  int64_t ticket;
  ducat_code code;
  ducat_receipt receipt;
  void* bill_copy; /* what the receipt points to */
  char message[256];
} Outcome;

typedef struct Outcomes {
  Lock lock;
  Outcome* first;
  Outcome* last;
  Outcome* taken;
  int64_t tickets; /* issued so far */
} Outcomes;

/* Made before the order is sent, so that its arrival cannot be lost for want of memory. NULL if there is
 * none. */
Outcome* outcome_expect(Outcomes* outcomes);
/* A ducat_on_receipt, whose user is the expected outcome. */
void outcome_arrive(void* expected, ducat_code code, const ducat_receipt* receipt, const char* message);
/* The oldest, which lasts until the next call, or NULL. */
Outcome* outcomes_take(Outcomes* outcomes);
