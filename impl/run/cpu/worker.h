// The state of a CPU thread while it runs blocks. The functions that a kernel calls use it.
#ifndef CJ_CPU_WORKER_H
#define CJ_CPU_WORKER_H

#include "embedded_headers/cpu/abi.h"
#include "run/backend.h"
#include "run/cpu/allocations.h"
#include "run/cpu/pool.h"

#include <setjmp.h>

typedef struct {
  cj_pool *pool;
  cj_allocations allocations;
  _Atomic(cudajit_error *) fault; // a launch's fault, until a call that waits reports it
} cj_cpu;

// The state of one CPU thread.
typedef struct {
  cj_cpu_block block;
  const cudajit_kernel *kernel;
  cj_cpu *cpu;
  cj_range frames, arguments;
  const char *stack_top;
  struct cj_shadow *shadow; // for --check
  struct cj_offer *offers;
  cj_range last_allocation;
  jmp_buf exit;
} cj_worker;

extern _Thread_local cj_worker *cj_this_worker;

// Keeps a launch's fault for the next call that waits, unless there is an earlier one.
void cj_cpu_keep_fault(cj_cpu *cpu, cudajit_error *fault);
// Ends the launch with a fault. The message is prefixed with the kernel, the block and, with
// `by_thread`, the calling thread.
__attribute__((format(printf, 2, 3), noreturn)) void cj_cpu_fail(bool by_thread, const char *format,
                                                                 ...);

#endif
