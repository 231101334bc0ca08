// The Windows implementation of base/os/stack.h. Kernels do not touch a growing stack page by page,
// as Windows expects, so all of it is committed at once.
#include "base/os/stack.h"

#include "base/os/mapping.h"
#include "base/os/windows/system.h"

enum { GUARD_BYTES = 1 << 20 };

// This lies at the top of the stack's own mapping.
typedef struct {
  _Alignas(64) cj_stack bounds;
  void *callers_stack;
} header;

// The first saves the registers that a call must keep, and calls function(argument) with the stack
// pointer at `top`. The second makes it return. Meanwhile the thread's environment block has the
// new stack's limits, at the offsets 8, 0x10 and 0x1478, as it would in a fiber. We use no fibers,
// because the host's thread would have to become one.
void cj_switch_stack(void *argument, void (*function)(void *), char *top, char *bottom);
_Noreturn void cj_switch_back(void *callers_stack);
_Static_assert(offsetof(header, callers_stack) == 16, "the code below stores it there");
__asm__(".text\n"
        ".globl cj_switch_stack, cj_switch_back\n"
        "cj_switch_stack:\n"
        "  .irp each, rbp, rbx, rsi, rdi, r12, r13, r14, r15; push %\\each; .endr\n"
        "  .irp each, 8, 0x10, 0x1478; pushq %gs:\\each; .endr\n"
        "  sub $160, %rsp\n"
        "  .irp each, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    movups %xmm\\each, 16 * (\\each - 6)(%rsp)\n"
        "  .endr\n"
        "  mov %rsp, 16(%r8); mov %rsp, %rbx\n"
        "  mov %r8, %gs:8; mov %r9, %gs:0x10; mov %r9, %gs:0x1478\n"
        // The call needs 32 bytes for its arguments. The zeros there end a walk of the stack.
        "  mov %r8, %rsp; .rept 4; pushq $0; .endr\n"
        "  call *%rdx\n"
        "  mov %rbx, %rcx\n"
        "cj_switch_back:\n"
        "  mov %rcx, %rsp\n"
        "  .irp each, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    movups 16 * (\\each - 6)(%rsp), %xmm\\each\n"
        "  .endr\n"
        "  add $160, %rsp\n"
        "  .irp each, 0x1478, 0x10, 8; popq %gs:\\each; .endr\n"
        "  .irp each, r15, r14, r13, r12, rdi, rsi, rbx, rbp; pop %\\each; .endr\n"
        "  ret\n");

cj_stack *cj_stack_create(void) {
  char *start = cj_pages_reserve(GUARD_BYTES + CJ_STACK_BYTES);
  if (!start) return NULL;
  char *bottom = start + GUARD_BYTES;
  if (!VirtualAlloc(bottom, CJ_STACK_BYTES, MEM_COMMIT, PAGE_READWRITE)) {
    cj_pages_free(start, GUARD_BYTES + CJ_STACK_BYTES);
    return NULL;
  }
  header *own = (header *)(bottom + CJ_STACK_BYTES) - 1;
  own->bounds = (cj_stack){bottom, (char *)own};
  return &own->bounds;
}

void cj_stack_free(cj_stack *stack) {
  if (stack) cj_pages_free(stack->bottom - GUARD_BYTES, GUARD_BYTES + CJ_STACK_BYTES);
}

void cj_stack_run(cj_stack *stack, void (*function)(void *), void *argument) {
  cj_switch_stack(argument, function, stack->top, stack->bottom);
}

void cj_stack_abandon(cj_stack *stack) { cj_switch_back(((header *)stack)->callers_stack); }
