#include "lua/inbox.h"

#include <string.h>

void copy_whole_characters(char* to, size_t room, const char* from) {
  size_t length = strlen(from);
  if (length >= room) length = room - 1;
  while (length > 0 && (from[length] & 0xC0) == 0x80) --length;
  memcpy(to, from, length);
  to[length] = '\0';
}

static void drop_oldest(Inbox* inbox) {
  inbox->first = (inbox->first + 1) % inbox_capacity;
  --inbox->count;
}

void inbox_put(Inbox* inbox, const char* kind, int64_t at_ms, const char* subject, const char* message) {
  lock_take(&inbox->lock);
  if (inbox->count == inbox_capacity) drop_oldest(inbox);
  Letter* letter = &inbox->letters[(inbox->first + inbox->count++) % inbox_capacity];
  letter->at_ms = at_ms;
  copy_whole_characters(letter->kind, sizeof letter->kind, kind);
  copy_whole_characters(letter->subject, sizeof letter->subject, subject);
  copy_whole_characters(letter->message, sizeof letter->message, message);
  lock_release(&inbox->lock);
}

bool inbox_take(Inbox* inbox, Letter* letter) {
  lock_take(&inbox->lock);
  const bool any = inbox->count > 0;
  if (any) {
    *letter = inbox->letters[inbox->first];
    drop_oldest(inbox);
  }
  lock_release(&inbox->lock);
  return any;
}
