// The instructions that this folder needs. Nothing here uses a C library or thread-local storage.
#ifndef CJ_FOREIGN_MACHINE_H
#define CJ_FOREIGN_MACHINE_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>

// Each architecture's header defines these:
//
// cj_system_call          returns the result, or a negated errno value
// cj_thread_storage       and cj_set_thread_storage: the register that leads to a thread's storage
// CJ_CAN_SET_STORAGE      the bit of AT_HWCAP2 that allows setting it directly, if one is needed
// cj_stack_canary         and cj_set_stack_canary: the thread's value for -fstack-protector
// cj_clone                starts a thread or process that no C library knows of; `run` must not
//                         return. It returns the new id, or a negated errno value.
// cj_enter_program        enters a program as the kernel does, with its arguments on the stack
// CJ_PROGRAM_ENTRY        marks a function that is entered in that way
// CJ_USUAL_LOADER         where most systems have glibc's loader
// CJ_ADDRESS_RELOCATION   the relocation type that stores a symbol's address
// CJ_GATE, CJ_GATE_SIZE   the instructions of a gate, which calls cj_pass_gate with two more words
//                         on the stack; see gates.c
// CJ_WORD_REGISTERS(F)    applies F to the number of each register for integer arguments
#ifdef __aarch64__
#include "base/os/linux/foreign/aarch64.h"
#else
#include "base/os/linux/foreign/x86_64.h"
#endif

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

#endif
