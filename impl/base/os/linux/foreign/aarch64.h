// The part of machine.h for aarch64.
#ifndef CJ_FOREIGN_AARCH64_H
#define CJ_FOREIGN_AARCH64_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>

static inline long cj_system_call(long number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d) {
  register long x8 __asm__("x8") = number;
  register uintptr_t x0 __asm__("x0") = a;
  register uintptr_t x1 __asm__("x1") = b;
  register uintptr_t x2 __asm__("x2") = c;
  register uintptr_t x3 __asm__("x3") = d;
  __asm__ volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
  return (long)x0;
}

static inline void *cj_thread_storage(void) {
  void *storage;
  __asm__ volatile("mrs %0, tpidr_el0" : "=r"(storage) : : "memory");
  return storage;
}

enum { CJ_CAN_SET_STORAGE = 0 };

static inline void cj_set_thread_storage(void *storage, bool directly) {
  (void)directly;
  __asm__ volatile("msr tpidr_el0, %0" : : "r"(storage) : "memory");
}

// Each C library keeps this value in a global variable, so it does not change with the storage.
static inline uintptr_t cj_stack_canary(void) { return 0; }
static inline void cj_set_stack_canary(uintptr_t value) { (void)value; }

static inline long cj_clone(uintptr_t flags, void *stack, void (*run)(void *), void *argument) {
  register long x8 __asm__("x8") = SYS_clone;
  register uintptr_t x0 __asm__("x0") = flags;
  register void *x1 __asm__("x1") = stack;
  register void (*x2)(void *) __asm__("x2") = run;
  register void *x3 __asm__("x3") = argument;
  __asm__ volatile("svc #0\n"
                   "cbnz x0, 1f\n"
                   "mov x29, #0\n"
                   "mov x0, x3\n"
                   "blr x2\n"
                   "1:"
                   : "+r"(x0)
                   : "r"(x8), "r"(x1), "r"(x2), "r"(x3)
                   : "memory");
  return (long)x0;
}

_Noreturn static inline void cj_enter_program(uintptr_t entry, void *stack) {
  register uintptr_t x16 __asm__("x16") = entry;
  __asm__ volatile("mov sp, %0; mov x0, #0; br x16" : : "r"(stack), "r"(x16) : "memory");
  __builtin_unreachable();
}

#define CJ_PROGRAM_ENTRY

#define CJ_USUAL_LOADER "/lib/ld-linux-aarch64.so.1"
enum { CJ_ADDRESS_RELOCATION = 257 }; // R_AARCH64_ABS64

// "hint #34" is BTI's landing pad for a call, which older processors pass over.
#define CJ_GATE                                                                                    \
  "hint #34; stp x29, x30, [sp, #-16]!; bl cj_pass_gate; ldp x29, x30, [sp], #16; ret\n"
enum { CJ_GATE_SIZE = 20 };
#define CJ_WORD_REGISTERS(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)

#endif
