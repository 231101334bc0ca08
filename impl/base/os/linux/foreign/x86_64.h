// The part of machine.h for x86-64.
#ifndef CJ_FOREIGN_X86_64_H
#define CJ_FOREIGN_X86_64_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>

static inline long cj_system_call(long number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d) {
  register uintptr_t fourth __asm__("r10") = d;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(fourth)
                   : "rcx", "r11", "memory");
  return number;
}

// The ABI requires that the first word of a thread's storage holds its address.
static inline void *cj_thread_storage(void) {
  void *storage;
  __asm__ volatile("mov %%fs:0, %0" : "=r"(storage) : : "memory");
  return storage;
}

// The value that -fstack-protector checks lies in the thread's storage.
static inline uintptr_t cj_stack_canary(void) { return ((uintptr_t *)cj_thread_storage())[5]; }
static inline void cj_set_stack_canary(uintptr_t value) {
  ((uintptr_t *)cj_thread_storage())[5] = value;
}

// Linux allows wrfsbase from 5.9 on.
enum { CJ_CAN_SET_STORAGE = 2 };

static inline void cj_set_thread_storage(void *storage, bool directly) {
  enum { SET_FS = 0x1002 };
  if (directly) __asm__ volatile("wrfsbase %0" : : "r"(storage) : "memory");
  else cj_system_call(SYS_arch_prctl, SET_FS, (uintptr_t)storage, 0, 0);
}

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

_Noreturn static inline void cj_enter_program(uintptr_t entry, void *stack) {
  __asm__ volatile("mov %0, %%rsp; jmp *%1" : : "D"(stack), "S"(entry), "d"(0) : "memory");
  __builtin_unreachable();
}

// A program's entry point finds its stack aligned otherwise than a function does.
#define CJ_PROGRAM_ENTRY __attribute__((force_align_arg_pointer))

#define CJ_USUAL_LOADER "/lib64/ld-linux-x86-64.so.2"
enum { CJ_ADDRESS_RELOCATION = 1 }; // R_X86_64_64

// The pushed word keeps the stack aligned. The other word is the gate's own return address.
#define CJ_GATE "push %rax; call cj_pass_gate; pop %rcx; ret\n"
enum { CJ_GATE_SIZE = 8 };
#define CJ_WORD_REGISTERS(F) F(0), F(1), F(2), F(3), F(4), F(5)

#endif
