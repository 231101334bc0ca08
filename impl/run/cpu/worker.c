// How a kernel's fault is worded, and how it ends the launch.
#include "run/cpu/worker.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Thread_local cj_worker *cj_this_worker;

// Calls past the kept ones overwrite the last place. After they return it is right again only once
// the next call is made, which is always before a call of the run time.
void cj_cpu_enter(const char *site) {
  cj_worker *worker = cj_this_worker;
  worker->calls[worker->depth < CJ_KEPT_CALLS ? worker->depth : CJ_KEPT_CALLS - 1] = site;
  worker->depth++;
}

void cj_cpu_leave(void) { cj_this_worker->depth--; }

const char *cj_cpu_caller(void) {
  const cj_worker *worker = cj_this_worker;
  if (!worker->depth) return "an unknown line";
  return worker->calls[(worker->depth < CJ_KEPT_CALLS ? worker->depth : CJ_KEPT_CALLS) - 1];
}

// Appends "f at a.cu:1, called from g at a.cu:2", and returns the number of calls so far.
static size_t append_calls(cj_buffer *text, const char *site, size_t count) {
  for (const char *name; (name = strchr(site, '\t')); count++) {
    int length = (int)strcspn(++name, "\n");
    cj_buffer_printf(text, "%s%.*s at %.*s", count ? ", called from " : "", length, name,
                     CJ_LINE(site));
    site = name + length + (name[length] == '\n');
  }
  return count;
}

void cj_append_stack(cj_buffer *text, const char *title, const char *site) {
  if (!site || !strchr(site, '\n')) return;
  cj_buffer_printf(text, "\n  %s: ", title);
  append_calls(text, site, 0);
}

static void append_own_stack(cj_buffer *text, const cj_worker *worker) {
  cj_buffer calls = {0};
  size_t count = worker->site ? append_calls(&calls, worker->site, 0) : 0;
  unsigned left = worker->depth;
  if (left >= CJ_KEPT_CALLS) {
    if (!worker->site) count = append_calls(&calls, cj_cpu_caller(), count), left--;
    if (left >= CJ_KEPT_CALLS)
      cj_buffer_printf(&calls, ", through %u more calls", left - (CJ_KEPT_CALLS - 1));
    left = CJ_KEPT_CALLS - 1;
  }
  while (left) count = append_calls(&calls, worker->calls[--left], count);
  if (count > 1) cj_buffer_printf(text, "\n  this thread: %s", cj_buffer_text(&calls));
  cj_buffer_free(&calls);
}

void cj_launch_fail(cj_launch *launch, cudajit_error *fault) {
  if (!atomic_compare_exchange_strong(&launch->fault, &(cudajit_error *){NULL}, fault))
    cudajit_error_free(fault);
}

__attribute__((noreturn)) static void fail(bool by_thread, const char *what, const char *title,
                                           const char *other_site) {
  cj_worker *worker = cj_this_worker;
  const cj_cpu_block *block = &worker->block;
  cj_buffer text = {0};
  cj_buffer_printf(&text, "%s, block (%u, %u, %u)", worker->launch->kernel->info->name,
                   block->sizes[0], block->sizes[1], block->sizes[2]);
  if (by_thread)
    cj_buffer_printf(&text, ", thread (%u, %u, %u)", block->indices[0][block->thread],
                     block->indices[1][block->thread], block->indices[2][block->thread]);
  cj_buffer_printf(&text, ": %s", what);
  append_own_stack(&text, worker);
  cj_append_stack(&text, title, other_site);
  cj_launch_fail(worker->launch, text.failed
                                     ? cj_out_of_memory()
                                     : cj_error(CUDAJIT_ERROR_KERNEL_FAULT, "%s", text.data));
  cj_buffer_free(&text);
  cj_stack_abandon(worker->stack);
}

// Two sites with paths of the greatest length fit.
enum { LONGEST_MESSAGE = 10000 };

void cj_cpu_fail(bool by_thread, const char *format, ...) {
  char what[LONGEST_MESSAGE];
  va_list args;
  va_start(args, format);
  vsnprintf(what, sizeof what, format, args);
  va_end(args);
  fail(by_thread, what, NULL, NULL);
}

void cj_cpu_fail_with(const char *title, const char *other_site, const char *format, ...) {
  char what[LONGEST_MESSAGE];
  va_list args;
  va_start(args, format);
  vsnprintf(what, sizeof what, format, args);
  va_end(args);
  fail(true, what, title, other_site);
}

void *cj_cpu_calloc(size_t count, size_t size) {
  void *memory = calloc(count + !count, size);
  if (memory) return memory;
  cj_launch_fail(cj_this_worker->launch, cj_out_of_memory());
  cj_stack_abandon(cj_this_worker->stack);
}
