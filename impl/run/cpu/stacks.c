// Keeps the stacks of finished launches for the next ones. It takes no lock, so a fork is harmless.
#include "base/error.h"
#include "run/cpu/worker.h"

cj_stack *cj_stacks_take(cj_stacks *stacks) {
  for (size_t i = 0; i < CJ_COUNT(stacks->spare); i++) {
    cj_stack *found = stacks->spare[i] ? atomic_exchange(&stacks->spare[i], NULL) : NULL;
    if (found) return found;
  }
  return cj_stack_create();
}

void cj_stacks_give(cj_stacks *stacks, cj_stack *stack) {
  for (size_t i = 0; stack && i < CJ_COUNT(stacks->spare); i++)
    if (!stacks->spare[i]) stack = atomic_exchange(&stacks->spare[i], stack);
  cj_stack_free(stack);
}

void cj_stacks_free(cj_stacks *stacks) {
  for (size_t i = 0; i < CJ_COUNT(stacks->spare); i++) cj_stack_free(stacks->spare[i]);
}
