#include "run/cpu/worker.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

_Thread_local cj_worker *cj_this_worker;

void cj_cpu_keep_fault(cj_cpu *cpu, cudajit_error *fault) {
  if (!atomic_compare_exchange_strong(&cpu->fault, &(cudajit_error *){NULL}, fault))
    cudajit_error_free(fault);
}

void cj_cpu_fail(bool by_thread, const char *format, ...) {
  cj_worker *worker = cj_this_worker;
  const cj_cpu_block *block = &worker->block;
  char what[1024];
  char thread[64] = "";
  va_list args;
  va_start(args, format);
  vsnprintf(what, sizeof what, format, args);
  va_end(args);
  if (by_thread)
    snprintf(thread, sizeof thread, ", thread (%u, %u, %u)", block->indices[0][block->thread],
             block->indices[1][block->thread], block->indices[2][block->thread]);
  cj_cpu_keep_fault(worker->cpu,
                    cj_error(CUDAJIT_ERROR_KERNEL_FAULT, "%s, block (%u, %u, %u)%s: %s",
                             worker->kernel->info->name, block->sizes[0], block->sizes[1],
                             block->sizes[2], thread, what));
  longjmp(worker->exit, 1);
}
