// Spreads a grid's blocks over the cores, and returns when all have run.
#include "base/error.h"
#include "base/os/float_mode.h"
#include "run/cpu/cpu.h"
#include "run/cpu/worker.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const cudajit_kernel *kernel;
  const cudajit_launch_desc *desc;
  cj_range arguments; // the pointers to the arguments, and then their values
  unsigned threads;
  uint64_t blocks, turn; // `turn` is how many blocks a CPU thread takes at a time
  _Atomic uint64_t next;
  unsigned grid_words[2];
  unsigned indices[3][CJ_CPU_MAX_THREADS + CJ_CPU_WARP];
} launch;

static size_t aligned(size_t size) {
  return (size + CJ_CPU_ALIGNMENT - 1) / CJ_CPU_ALIGNMENT * CJ_CPU_ALIGNMENT;
}

static void run_blocks(launch *all, cj_worker *worker) {
  const cj_cpu_kernel *code = all->kernel->native;
  const uint32_t *grid = all->desc->grid;
  unsigned *index = worker->block.sizes + CJ_CPU_BLOCK_INDEX;
  for (uint64_t first; !atomic_load(&worker->cpu->fault) &&
                       (first = atomic_fetch_add(&all->next, all->turn)) < all->blocks;) {
    uint64_t end = all->blocks - first < all->turn ? all->blocks : first + all->turn;
    for (uint64_t count; first < end; first += count) {
      index[0] = (unsigned)(first % grid[0]);
      index[1] = (unsigned)(first / grid[0] % grid[1]);
      index[2] = (unsigned)(first / grid[0] / grid[1]);
      count = end - first < grid[0] - index[0] ? end - first : grid[0] - index[0];
      code->run(&worker->block, (unsigned)count);
    }
  }
}

static void run_guarded(launch *all, cj_worker *worker) {
  if (!setjmp(worker->exit)) run_blocks(all, worker);
}

static void work(void *context) {
  launch *all = context;
  const cj_cpu_kernel *code = all->kernel->native;
  size_t shared_bytes = code->shared_bytes + all->desc->shared_bytes;
  // In the worst case, each row of the block ends with a partly filled group.
  size_t groups =
      all->threads / all->desc->block[0] * ((all->desc->block[0] + code->width - 1) / code->width);
  size_t frame_bytes = groups * code->frame_bytes;
  char *memory = aligned_alloc(CJ_CPU_ALIGNMENT, aligned(shared_bytes) + frame_bytes);
  if (!memory) {
    cj_cpu_keep_fault(all->kernel->module->device->state, cj_out_of_memory());
    return;
  }
  cj_worker worker = {.block = {.shared = memory,
                                .frames = memory + aligned(shared_bytes),
                                .arguments = (void **)all->arguments.start,
                                .indices = {all->indices[0], all->indices[1], all->indices[2]},
                                .grid_words = all->desc->cooperative ? all->grid_words : NULL,
                                .shared_bytes = shared_bytes},
                      .kernel = all->kernel,
                      .cpu = all->kernel->module->device->state,
                      .frames = {memory + aligned(shared_bytes), frame_bytes},
                      .arguments = all->arguments,
                      .stack_top = __builtin_frame_address(0)};
  memcpy(worker.block.sizes + CJ_CPU_BLOCK_SIZE, all->desc->block, sizeof all->desc->block);
  memcpy(worker.block.sizes + CJ_CPU_GRID_SIZE, all->desc->grid, sizeof all->desc->grid);
  cj_float_mode hosts_mode = cj_use_default_float_mode();
  cj_this_worker = &worker;
  run_guarded(all, &worker);
  cj_this_worker = NULL;
  cj_set_float_mode(hosts_mode);
  free(worker.shadow);
  free(worker.offers);
  free(memory);
}

// A kernel may rely on the alignment of its arguments, which the caller's copies need not have.
static bool copy_arguments(const cudajit_kernel_info *info, void **args, cj_range *copy) {
  size_t first = aligned((info->param_count + 1) * sizeof(void *));
  size_t size = first;
  for (size_t i = 0; i < info->param_count; i++) size += aligned(info->params[i]->size);
  char *bytes = aligned_alloc(CJ_CPU_ALIGNMENT, size);
  *copy = (cj_range){bytes, size};
  for (size_t i = 0, at = first; bytes && i < info->param_count;
       at += aligned(info->params[i++]->size))
    ((void **)bytes)[i] = memcpy(bytes + at, args[i], info->params[i]->size);
  return bytes;
}

cudajit_error *cj_cpu_launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc, void *stream,
                             void **args) {
  enum { TURNS_FOR_EACH_CORE = 16 };
  (void)stream;
  cj_cpu *cpu = kernel->module->device->state;
  uint64_t cores = kernel->module->device->info.multiprocessors;
  const uint32_t *block = desc->block;
  launch all = {kernel, desc, .threads = block[0] * block[1] * block[2],
                .blocks = (uint64_t)desc->grid[0] * desc->grid[1] * desc->grid[2]};
  if (desc->cluster[0]) return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "the CPU has no clusters");
  if (desc->cooperative && all.blocks > cores)
    return cj_error(
        CUDAJIT_ERROR_LAUNCH_SIZE,
        "%s: a cooperative launch on this CPU has at most %u blocks, one for each core; "
        "see cudajit_kernel_resident_blocks",
        kernel->info->name, (unsigned)cores);
  all.turn = 1 + all.blocks / (cores * TURNS_FOR_EACH_CORE);
  if (all.turn > desc->grid[0]) all.turn -= all.turn % desc->grid[0];
  for (unsigned z = 0, i = 0; z < block[2]; z++)
    for (unsigned y = 0; y < block[1]; y++)
      for (unsigned x = 0; x < block[0]; x++, i++)
        all.indices[0][i] = x, all.indices[1][i] = y, all.indices[2][i] = z;
  if (!copy_arguments(kernel->info, args, &all.arguments)) return cj_out_of_memory();
  bool ran = cj_pool_run(cpu->pool, all.blocks < cores ? all.blocks : cores, desc->cooperative,
                         work, &all);
  free((void *)all.arguments.start);
  return ran ? NULL : cj_error(CUDAJIT_ERROR_OUT_OF_MEMORY, "cannot start a thread for each block");
}
