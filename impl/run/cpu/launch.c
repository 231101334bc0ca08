// Spreads a grid's blocks over the cores, and returns when all have run.
#include "base/error.h"
#include "base/os/float_mode.h"
#include "base/os/mapping.h"
#include "run/cpu/check/check.h"
#include "run/cpu/cpu.h"

#include <stdlib.h>

static size_t aligned(size_t size) {
  return (size + CJ_CPU_ALIGNMENT - 1) / CJ_CPU_ALIGNMENT * CJ_CPU_ALIGNMENT;
}

static void run_blocks(void *context) {
  cj_worker *worker = context;
  cj_launch *all = worker->launch;
  const cj_cpu_kernel *code = all->kernel->native;
  const uint32_t *grid = all->desc->grid;
  unsigned *index = worker->block.sizes + CJ_CPU_BLOCK_INDEX;
  // These checks keep state for each block, so they need to see where one ends.
  bool singly = worker->checks & (CJ_CHECK_RACES | CJ_CHECK_INIT | CJ_CHECK_SYNC);
  for (uint64_t first; (first = atomic_fetch_add(&all->next, all->turn)) < all->blocks;) {
    uint64_t end = all->blocks - first < all->turn ? all->blocks : first + all->turn;
    for (uint64_t count; first < end; first += count) {
      if (atomic_load(&all->fault)) return;
      index[0] = (unsigned)(first % grid[0]);
      index[1] = (unsigned)(first / grid[0] % grid[1]);
      index[2] = (unsigned)(first / grid[0] / grid[1]);
      count = singly ? 1 : end - first < grid[0] - index[0] ? end - first : grid[0] - index[0];
      if (singly) cj_checks_begin_block(worker, first);
      code->run(&worker->block, (unsigned)count);
      if (singly) cj_meetings_end_block(worker);
    }
  }
}

static void run_worker(cj_worker *worker) {
  cj_float_mode hosts_mode = cj_use_default_float_mode();
  cj_this_worker = worker;
  cj_stack_run(worker->stack, run_blocks, worker);
  cj_this_worker = NULL;
  cj_set_float_mode(hosts_mode);
  if (worker->checks) cj_checks_free(worker);
  free(worker->offers);
}

static void work(void *context) {
  cj_launch *all = context;
  const cj_cpu_kernel *code = all->kernel->native;
  size_t shared_bytes = code->shared_bytes + all->desc->shared_bytes;
  // In the worst case, each row of the block ends with a partly filled group.
  size_t groups =
      all->threads / all->desc->block[0] * ((all->desc->block[0] + code->width - 1) / code->width);
  size_t frame_bytes = groups * code->frame_bytes;
  char *memory = cj_aligned_allocate(aligned(shared_bytes) + frame_bytes, CJ_CPU_ALIGNMENT);
  cj_stack *stack = memory ? cj_stacks_take(&all->cpu->stacks) : NULL;
  if (stack) {
    cj_worker worker = {.block = {.shared = memory,
                                  .frames = memory + aligned(shared_bytes),
                                  .arguments = all->arguments,
                                  .indices = {all->indices[0], all->indices[1], all->indices[2]},
                                  .grid_words = all->desc->cooperative ? all->grid_words : NULL,
                                  .shared_bytes = shared_bytes},
                        .launch = all,
                        .stack = stack,
                        .frames = {memory + aligned(shared_bytes), frame_bytes},
                        .checks = all->module->checks};
    memcpy(worker.block.sizes + CJ_CPU_BLOCK_SIZE, all->desc->block, sizeof all->desc->block);
    memcpy(worker.block.sizes + CJ_CPU_GRID_SIZE, all->desc->grid, sizeof all->desc->grid);
    run_worker(&worker);
    cj_stacks_give(&all->cpu->stacks, stack);
  } else {
    cj_launch_fail(all, cj_out_of_memory());
  }
  cj_aligned_free(memory);
}

// The launch is too large for the stack of a small thread. It is followed by copies of the
// arguments, because a kernel may rely on an alignment that the caller's copies need not have.
static cj_launch *new_launch(const cudajit_kernel *kernel, const cudajit_launch_desc *desc,
                             void **args) {
  const cudajit_kernel_info *info = kernel->info;
  size_t first = aligned(sizeof(cj_launch) + info->param_count * sizeof(void *));
  size_t size = first;
  for (size_t i = 0; i < info->param_count; i++) size += aligned(info->params[i]->size);
  char *bytes = cj_aligned_allocate(size, CJ_CPU_ALIGNMENT);
  if (!bytes) return NULL;
  cj_launch *all = memset(bytes, 0, sizeof *all);
  all->kernel = kernel;
  all->module = kernel->module->native;
  all->cpu = kernel->module->device->state;
  all->desc = desc;
  all->arguments = (void **)(all + 1);
  all->values = (cj_range){bytes + first, size - first};
  for (size_t i = 0, at = first; i < info->param_count; at += aligned(info->params[i++]->size))
    all->arguments[i] = memcpy(bytes + at, args[i], info->params[i]->size);
  for (unsigned z = 0; z < desc->block[2]; z++)
    for (unsigned y = 0; y < desc->block[1]; y++)
      for (unsigned x = 0; x < desc->block[0]; x++) {
        unsigned i = all->threads++;
        all->indices[0][i] = x, all->indices[1][i] = y, all->indices[2][i] = z;
      }
  return all;
}

static cudajit_error *run_launch(cj_launch *all, uint64_t cores) {
  enum { TURNS_FOR_EACH_CORE = 16 };
  all->turn = 1 + all->blocks / (cores * TURNS_FOR_EACH_CORE);
  if (all->turn > all->desc->grid[0]) all->turn -= all->turn % all->desc->grid[0];
  unsigned checks = all->module->checks;
  if (checks & CJ_CHECK_RACES && !(all->history = cj_history_create(all)))
    return cj_out_of_memory();
  cj_allocations *allocations = &all->cpu->allocations;
  if (!(checks & CJ_CHECK_INIT)) allocations->count_when_blind = allocations->count;
  bool ran = cj_pool_run(all->cpu->pool, all->blocks < cores ? all->blocks : cores,
                         all->desc->cooperative, work, all);
  cj_history_free(all->history);
  if (all->fault) cj_faults_keep(&all->cpu->faults, all->fault);
  return ran ? NULL : cj_error(CUDAJIT_ERROR_OUT_OF_MEMORY, "cannot start a thread for each block");
}

cudajit_error *cj_cpu_launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc, void *stream,
                             void **args) {
  (void)stream;
  cj_cpu *cpu = kernel->module->device->state;
  uint64_t cores = kernel->module->device->info.multiprocessors;
  uint64_t blocks = (uint64_t)desc->grid[0] * desc->grid[1] * desc->grid[2];
  if (desc->cluster[0]) return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "the CPU has no clusters");
  if (desc->cooperative && blocks > cores)
    return cj_error(
        CUDAJIT_ERROR_LAUNCH_SIZE,
        "%s: a cooperative launch on this CPU has at most %u blocks, one for each core; "
        "see cudajit_kernel_resident_blocks",
        kernel->info->name, (unsigned)cores);
  // This kernel would read what this thread's failed launch has left, and the thread's next wait
  // fails anyway.
  if (cj_faults_pending(&cpu->faults)) return NULL;
  cj_launch *all = new_launch(kernel, desc, args);
  if (!all) return cj_out_of_memory();
  all->blocks = blocks;
  cudajit_error *error = run_launch(all, cores);
  cj_aligned_free(all);
  return error;
}
