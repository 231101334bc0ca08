// What the files of the CPU's back end share.
#ifndef CJ_CPU_H
#define CJ_CPU_H

#include "cpu/object.h"
#include "embedded_headers/cpu/abi.h"
#include "run/backend.h"

#include <setjmp.h>

// ---- pool.c: the threads that run blocks

typedef struct cj_pool cj_pool;
size_t cj_core_count(void);
cj_pool *cj_pool_create(size_t threads);
// Calls `work` once on each of up to that many threads, the caller's among them, and returns how
// many there were. With `all` it calls it on none unless it can on all.
size_t cj_pool_run(cj_pool *pool, size_t threads, bool all, void (*work)(void *), void *context);
void cj_pool_free(cj_pool *pool);

// ---- allocations.c: the device's memory, which --check holds accesses against

typedef struct {
  const char *start;
  size_t size;
} cj_range;

static inline bool cj_range_holds(cj_range range, const char *address, size_t size) {
  uintptr_t offset = (uintptr_t)address - (uintptr_t)range.start;
  return offset <= range.size && size <= range.size - offset;
}

typedef struct {
  pthread_mutex_t lock;
  cj_range *sorted;
  size_t count, capacity;
} cj_allocations;

void *cj_allocations_add(cj_allocations *all, size_t size);
// False if it is not one of them.
bool cj_allocations_remove(cj_allocations *all, void *memory);
// The one that the address lies in or just past, or an empty range.
cj_range cj_allocations_find(cj_allocations *all, const char *address);
void cj_allocations_free(cj_allocations *all);

// ---- launch.c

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

cudajit_error *cj_cpu_launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc, void *stream,
                             void **args);
// Ends the launch. The message follows the names of the kernel, the block and the calling thread.
__attribute__((format(printf, 2, 3), noreturn)) void cj_cpu_fail(bool by_thread, const char *format,
                                                                 ...);

// ---- runtime.c

uintptr_t cj_cpu_resolve(const void *unused, const char *name);

// ---- print.c

int cj_cpu_print(const char *format, const char *arguments);

// ---- image.c

cudajit_error *cj_cpu_image_create(cudajit_image *image);
void cj_cpu_image_destroy(cudajit_image *image);
cudajit_error *cj_cpu_image_transfer(cudajit_image *image, bool upload, void *host, void *stream);
cudajit_error *cj_cpu_image_object(cudajit_image *image, const cudajit_sampler_desc *sampler,
                                   uint64_t *handle);

#endif
