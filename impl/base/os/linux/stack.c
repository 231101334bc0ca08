// The implementation of base/os/stack.h for Linux. musl has no makecontext.
#include "base/os/stack.h"

#include "base/os/mapping.h"

#ifdef __aarch64__
#include "base/os/aarch64/stack_switch.h"
#else
#include "base/os/x86_64/stack_switch.h"
#endif

#include <stddef.h>
#include <sys/mman.h>

#ifdef __has_feature
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif

#if defined __SANITIZE_ADDRESS__ || HAS_FEATURE(address_sanitizer)
#include <sanitizer/common_interface_defs.h>
#define START_SWITCH __sanitizer_start_switch_fiber
#define FINISH_SWITCH __sanitizer_finish_switch_fiber
#else
#define START_SWITCH(saved, bottom, size) ((void)(saved), (void)(bottom), (void)(size))
#define FINISH_SWITCH(saved, bottom, size) ((void)(saved), (void)(bottom), (void)(size))
#endif

// If only the host is built with a sanitizer, that sanitizer does not know our stacks, and must not
// see a longjmp on them. If we are built with TSan ourselves, it must see the jump.
#if defined __SANITIZE_THREAD__ || HAS_FEATURE(thread_sanitizer)
#include <setjmp.h>
typedef jmp_buf exit_point;
#define SET_EXIT setjmp
#define TAKE_EXIT longjmp
#else
typedef cj_jump_point exit_point;
#define SET_EXIT cj_set_jump_point
#define TAKE_EXIT cj_jump
#endif

// An overflow in code that has no check ends in the guard, and not in other memory.
enum { GUARD_BYTES = 1 << 20 };

// This lies at the top of the stack's own mapping.
typedef struct {
  _Alignas(64) cj_stack bounds;
  void (*function)(void *);
  void *argument;
  exit_point exit;
} header;

// Calls function(argument) with the stack pointer at `top`. A debugger can unwind through it.
void cj_switch_stack(void *argument, void (*function)(void *), char *top) __asm__("switch_stack")
    __attribute__((visibility("hidden")));

cj_stack *cj_stack_create(void) {
  char *start = cj_pages_reserve(GUARD_BYTES + CJ_STACK_BYTES);
  if (!start) return NULL;
  char *bottom = start + GUARD_BYTES;
  if (mprotect(bottom, CJ_STACK_BYTES, PROT_READ | PROT_WRITE)) {
    cj_pages_free(start, GUARD_BYTES + CJ_STACK_BYTES);
    return NULL;
  }
  // With huge pages, the first call would take 2 MiB.
  madvise(bottom, CJ_STACK_BYTES, MADV_NOHUGEPAGE);
  header *own = (header *)(bottom + CJ_STACK_BYTES) - 1;
  own->bounds = (cj_stack){bottom, (char *)own};
  return &own->bounds;
}

void cj_stack_free(cj_stack *stack) {
  if (stack) cj_pages_free(stack->bottom - GUARD_BYTES, GUARD_BYTES + CJ_STACK_BYTES);
}

__attribute__((noinline)) static void run_until_exit(header *own) {
  if (!SET_EXIT(own->exit)) own->function(own->argument);
}

__attribute__((no_sanitize("address"))) static void begin(void *own) {
  const void *bottom = NULL;
  size_t size = 0;
  FINISH_SWITCH(NULL, &bottom, &size);
  run_until_exit(own);
  START_SWITCH(NULL, bottom, size);
}

void cj_stack_run(cj_stack *stack, void (*function)(void *), void *argument) {
  header *own = (header *)stack;
  own->function = function;
  own->argument = argument;
  void *saved = NULL;
  START_SWITCH(&saved, stack->bottom, CJ_STACK_BYTES);
  cj_switch_stack(own, begin, stack->top);
  FINISH_SWITCH(saved, NULL, NULL);
}

void cj_stack_abandon(cj_stack *stack) { TAKE_EXIT(((header *)stack)->exit, 1); }
