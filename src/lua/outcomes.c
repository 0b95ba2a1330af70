#include "lua/outcomes.h"

#include <stdlib.h>
#include <string.h>

#include "lua/inbox.h"

Outcome* outcome_expect(Outcomes* outcomes) {
  Outcome* outcome = malloc(sizeof *outcome);
  if (outcome != NULL) *outcome = (Outcome){.owner = outcomes, .ticket = ++outcomes->tickets};
  return outcome;
}

static size_t amounts_bytes(const ducat_amount* const* amounts, size_t count) {
  size_t bytes = count * (sizeof(void*) + sizeof(ducat_amount));
  for (size_t at = 0; at < count; ++at) bytes += strlen(amounts[at]->name) + 1;
  return bytes;
}

/* One block: structs fill it from the front, which keeps them aligned, and names from the back. */
typedef struct Block {
  char* front;
  char* back;
} Block;

static void* copy_to_front(Block* block, const void* from, size_t bytes) {
  block->front += bytes;
  return memcpy(block->front - bytes, from, bytes);
}

static const ducat_amount* const* copy_amounts(Block* block, const ducat_amount* const* amounts,
                                               size_t count) {
  const ducat_amount** copies = copy_to_front(block, amounts, count * sizeof(void*));
  for (size_t at = 0; at < count; ++at) {
    ducat_amount amount = *amounts[at];
    const size_t bytes = strlen(amount.name) + 1;
    block->back -= bytes;
    amount.name = memcpy(block->back, amount.name, bytes);
    copies[at] = copy_to_front(block, &amount, sizeof amount);
  }
  return copies;
}

/* NULL if there is no memory. */
static ducat_bill* copy_bill(const ducat_bill* bill) {
  const size_t line_bytes = bill->line_count * sizeof *bill->lines;
  const size_t bytes = sizeof *bill + line_bytes + amounts_bytes(bill->totals, bill->total_count) +
                       amounts_bytes(bill->costs, bill->cost_count);
  char* memory = malloc(bytes);
  if (memory == NULL) return NULL;
  Block block = {memory, memory + bytes};
  ducat_bill* copy = copy_to_front(&block, bill, sizeof *bill);
  copy->lines = copy_to_front(&block, bill->lines, line_bytes);
  copy->totals = copy_amounts(&block, bill->totals, bill->total_count);
  copy->costs = copy_amounts(&block, bill->costs, bill->cost_count);
  return copy;
}

void outcome_arrive(void* expected, ducat_code code, const ducat_receipt* receipt, const char* message) {
  Outcome* outcome = expected;
  Outcomes* outcomes = outcome->owner;
  outcome->code = code;
  if (receipt != NULL) outcome->receipt = *receipt;
  if (outcome->receipt.bill != NULL)
    outcome->receipt.bill = outcome->bill_copy = copy_bill(outcome->receipt.bill);
  copy_whole_characters(outcome->message, sizeof outcome->message, message);
  lock_take(&outcomes->lock);
  *(outcomes->first == NULL ? &outcomes->first : &outcomes->last->next) = outcome;
  outcomes->last = outcome;
  lock_release(&outcomes->lock);
}

Outcome* outcomes_take(Outcomes* outcomes) {
  if (outcomes->taken != NULL) free(outcomes->taken->bill_copy);
  free(outcomes->taken);
  lock_take(&outcomes->lock);
  Outcome* first = outcomes->first;
  if (first != NULL) outcomes->first = first->next;
  lock_release(&outcomes->lock);
  return outcomes->taken = first;
}
