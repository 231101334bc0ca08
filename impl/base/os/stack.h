// Call stacks of our own, whose size does not depend on the host's threads.
#ifndef CJ_OS_STACK_H
#define CJ_OS_STACK_H

enum { CJ_STACK_BYTES = 8 << 20 };

// The stack grows from `top` down to `bottom`.
typedef struct {
  char *bottom, *top;
} cj_stack;

// Returns NULL if there is no memory.
cj_stack *cj_stack_create(void);
void cj_stack_free(cj_stack *stack);

// Calls the function on the stack, in the calling thread.
void cj_stack_run(cj_stack *stack, void (*function)(void *), void *argument);
// Makes the cj_stack_run that is using this stack return at once.
__attribute__((noreturn)) void cj_stack_abandon(cj_stack *stack);

#endif
