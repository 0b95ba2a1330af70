/* Alerts and log lines wait here until the script asks, since ducat's threads may not call Lua. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "system/for_c.h"

enum { inbox_capacity = 64 };

typedef struct Letter {
  char kind[32];
  int64_t at_ms;
  char subject[256];
  char message[768];
} Letter;

/* When it is full, the oldest letter gives way. */
typedef struct Inbox {
  unsigned first;
  unsigned count;
  Letter letters[inbox_capacity];
  Lock lock; /* last, or GCC 16 takes the letters to lie inside it */
} Inbox;

/* Cuts UTF-8 to fit. */
void copy_whole_characters(char* to, size_t room, const char* from);
void inbox_put(Inbox* inbox, const char* kind, int64_t at_ms, const char* subject, const char* message);
bool inbox_take(Inbox* inbox, Letter* letter);
