#include "lua/outcomes.h"

#include <stdlib.h>

#include "lua/inbox.h"

Outcome* outcome_expect(Outcomes* outcomes) {
  Outcome* outcome = malloc(sizeof *outcome);
  if (outcome != NULL) *outcome = (Outcome){.owner = outcomes, .ticket = ++outcomes->tickets};
  return outcome;
}

void outcome_arrive(void* expected, ducat_code code, const ducat_receipt* receipt, const char* message) {
  Outcome* outcome = expected;
  Outcomes* outcomes = outcome->owner;
  outcome->code = code;
  if (receipt != NULL) outcome->receipt = *receipt;
  copy_whole_characters(outcome->message, sizeof outcome->message, message);
  pthread_mutex_lock(&outcomes->lock);
  *(outcomes->first == NULL ? &outcomes->first : &outcomes->last->next) = outcome;
  outcomes->last = outcome;
  pthread_mutex_unlock(&outcomes->lock);
}

bool outcomes_take(Outcomes* outcomes, Outcome* oldest) {
  pthread_mutex_lock(&outcomes->lock);
  Outcome* first = outcomes->first;
  if (first != NULL) outcomes->first = first->next;
  pthread_mutex_unlock(&outcomes->lock);
  if (first == NULL) return false;
  *oldest = *first;
  free(first);
  return true;
}
