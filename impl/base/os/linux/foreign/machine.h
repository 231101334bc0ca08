// The instructions that this folder needs, for x86-64. gates.c and stub.c also depend on the
// processor. Nothing here uses a C library or thread-local storage.
#ifndef CJ_FOREIGN_MACHINE_H
#define CJ_FOREIGN_MACHINE_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>

// Returns the result, or a negated errno value.
static inline long cj_system_call(long number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d) {
  register uintptr_t fourth __asm__("r10") = d;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(fourth)
                   : "rcx", "r11", "memory");
  return number;
}

static inline uint64_t cj_signal_bit(int number) { return UINT64_C(1) << (number - 1); }

// Returns the previous mask. Unlike pthread_sigmask, this also blocks the C library's own signals.
static inline uint64_t cj_set_signal_mask(uint64_t mask) {
  uint64_t before = 0;
  cj_system_call(SYS_rt_sigprocmask, SIG_SETMASK, (uintptr_t)&mask, (uintptr_t)&before,
                 sizeof mask);
  return before;
}

// A signal's action, as the kernel keeps it.
typedef struct {
  uintptr_t handler, flags, restorer;
  uint64_t mask;
} cj_signal_action;

static inline void cj_exchange_action(int number, const cj_signal_action *action,
                                      cj_signal_action *before) {
  cj_system_call(SYS_rt_sigaction, (uintptr_t)number, (uintptr_t)action, (uintptr_t)before,
                 sizeof(uint64_t));
}

// The ABI requires that the first word of a thread's storage holds its address.
static inline void *cj_thread_storage(void) {
  void *storage;
  __asm__ volatile("mov %%fs:0, %0" : "=r"(storage) : : "memory");
  return storage;
}

// The value that -fstack-protector checks lies in the thread's storage.
static inline uintptr_t *cj_stack_canary(void) { return (uintptr_t *)cj_thread_storage() + 5; }

// The bit of AT_HWCAP2 that tells whether the kernel allows wrfsbase. Linux does from 5.9 on.
enum { CJ_CAN_SET_STORAGE_DIRECTLY = 2 };

static inline void cj_set_thread_storage(void *storage, bool directly) {
  enum { SET_FS = 0x1002 };
  if (directly) __asm__ volatile("wrfsbase %0" : : "r"(storage) : "memory");
  else cj_system_call(SYS_arch_prctl, SET_FS, (uintptr_t)storage, 0, 0);
}

static inline uint64_t cj_cycles(void) { return __builtin_ia32_rdtsc(); }
static inline void cj_pause(void) { __builtin_ia32_pause(); }

// Starts a thread or process that no C library knows of. `run` must not return. Returns the new id,
// or a negated errno value.
static inline long cj_clone(uintptr_t flags, void *stack, void (*run)(void *), void *argument) {
  long result = SYS_clone;
  __asm__ volatile("syscall\n"
                   "test %%rax, %%rax\n"
                   "jnz 1f\n"
                   "xor %%ebp, %%ebp\n"
                   "mov %%rdx, %%rdi\n"
                   "call *%%rbx\n"
                   "1:"
                   : "+a"(result)
                   : "D"(flags), "S"(stack), "b"(run), "d"(argument)
                   : "rcx", "r11", "memory");
  return result;
}

// Enters a program as the kernel does, with the stack that holds its arguments.
_Noreturn static inline void cj_enter_program(uintptr_t entry, void *stack) {
  __asm__ volatile("mov %0, %%rsp; jmp *%1" : : "D"(stack), "S"(entry), "d"(0) : "memory");
  __builtin_unreachable();
}

// A program's entry point finds its stack aligned otherwise than a function does.
#define CJ_PROGRAM_ENTRY __attribute__((force_align_arg_pointer))

#endif
