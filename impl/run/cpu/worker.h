// The state of a thread of the CPU while it runs blocks. The functions that a kernel calls use it.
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
  _Atomic(cudajit_error *) fault; // of a launch, until a call that waits has reported it
} cj_cpu;

// What one of the CPU's threads knows while it runs blocks.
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
// Ends the launch. The message follows the names of the kernel, the block and the calling thread.
__attribute__((format(printf, 2, 3), noreturn)) void cj_cpu_fail(bool by_thread, const char *format,
                                                                 ...);

#endif
