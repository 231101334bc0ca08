// The state of the device, of a launch, and of a CPU thread while it runs blocks. The functions
// that a kernel calls use it.
#ifndef CJ_CPU_WORKER_H
#define CJ_CPU_WORKER_H

#include "base/os/stack.h"
#include "embedded_headers/cpu/abi.h"
#include "run/backend.h"
#include "run/cpu/allocations.h"
#include "run/cpu/faults.h"
#include "run/cpu/object.h"
#include "run/cpu/pool.h"

#include <string.h>

// The stacks that no launch is using.
typedef struct {
  _Atomic(cj_stack *) spare[256];
} cj_stacks;

// Returns NULL if there is no memory.
cj_stack *cj_stacks_take(cj_stacks *stacks);
void cj_stacks_give(cj_stacks *stacks, cj_stack *stack);
void cj_stacks_free(cj_stacks *stacks);

typedef struct {
  cj_pool *pool;
  cj_allocations allocations;
  cj_faults faults;
  cj_stacks stacks;
} cj_cpu;

typedef struct {
  cj_object *object;
  unsigned checks; // the CJ_CHECK_* bits
  // In the order of their addresses. This is NULL if the program has no cj_cpu_checks.
  cj_cpu_symbol *symbols;
  size_t symbol_count;
  cj_buffer listed; // the addresses of the variables that are among the device's allocations
} cj_cpu_module;

typedef struct {
  const cudajit_kernel *kernel;
  const cj_cpu_module *module;
  cj_cpu *cpu;
  const cudajit_launch_desc *desc;
  void **arguments;
  cj_range values; // what `arguments` point to
  unsigned threads;
  uint64_t blocks, turn; // `turn` is how many blocks a CPU thread takes at a time
  _Atomic uint64_t next;
  _Atomic(cudajit_error *) fault;
  unsigned grid_words[2];
  struct cj_history *history; // for the checks of races
  unsigned indices[3][CJ_CPU_MAX_THREADS + CJ_CPU_WARP];
} cj_launch;

enum { CJ_KEPT_CALLS = 8, CJ_KEPT_REGIONS = 16 };

// The state of one CPU thread.
typedef struct {
  cj_cpu_block block;
  cj_launch *launch;
  cj_stack *stack;
  cj_range frames;
  struct cj_offer *offers;

  // The rest is for --check.
  unsigned checks;
  unsigned depth; // of the calls that were not inlined
  // The sites of the outermost calls, and in the last place that of the innermost.
  const char *calls[CJ_KEPT_CALLS];
  const char *site;  // of the access or operation that is at fault, if it is not a call
  cj_buffer *locals; // for each thread, an array of cj_range
  // The allocations that were looked up since the device's count of frees had this value.
  uint64_t frees;
  unsigned region_count;
  cj_region regions[CJ_KEPT_REGIONS], other_region;
  atomic_uchar *shared_written;
  struct cj_races *races;
  bool has_synced_a_warp;
  struct cj_meetings *meetings;
} cj_worker;

extern _Thread_local cj_worker *cj_this_worker;

// The arguments with which "%.*s" prints the file and line of a site.
#define CJ_LINE(site) (int)strcspn(site, "\t"), (site)
// Returns the site from which the kernel called the run time.
const char *cj_cpu_caller(void);
// Appends a line with the site's call stack, if it has more than one call.
void cj_append_stack(cj_buffer *text, const char *title, const char *site);

// Keeps a launch's fault unless there is an earlier one. No more of its blocks start.
void cj_launch_fail(cj_launch *launch, cudajit_error *fault);
// Ends the launch with a fault. The message is prefixed with the kernel, the block and, with
// `by_thread`, the calling thread. The second function adds the call stack of another site.
__attribute__((format(printf, 2, 3), noreturn)) void cj_cpu_fail(bool by_thread, const char *format,
                                                                 ...);
__attribute__((format(printf, 3, 4), noreturn)) void
cj_cpu_fail_with(const char *title, const char *other_site, const char *format, ...);
// Returns zeroed memory for a check, or ends the launch.
void *cj_cpu_calloc(size_t count, size_t size);

#endif
