// Runs the groups of threads of some blocks, each until it ends or has to wait.
#pragma once

// The bridge turns each kernel into a function of this type, which returns the group's new state.
using group_function = unsigned(cj_cpu_block *block, cj_cpu_frame *frame, unsigned first,
                                unsigned x, unsigned y, unsigned z, unsigned mask, unsigned state);

struct schedule {
  group_function *group;
  unsigned width;
  bool by_rows; // no group spans two values of threadIdx.y or z
  bool whole;   // each row is made of whole groups
  bool waits;
  u64 frame_bytes;
};

// When several blocks run at once, we go row by row across all of them, because that is how most
// kernels' arrays lie in memory.
INLINE void run_blocks(schedule how, cj_cpu_block *block, unsigned first, unsigned count) {
  const auto [group, width, by_rows, whole, waits, frame_bytes] = how;
  const unsigned *size = block->sizes + CJ_CPU_BLOCK_SIZE;
  const unsigned length = by_rows ? size[0] : size[0] * size[1] * size[2];
  const unsigned height = by_rows ? size[1] : 1;
  const unsigned depth = by_rows ? size[2] : 1;
  char *const frames = block->frames;
  for (bool starting = true, released = false;; starting = false) {
    unsigned barrier = 0;
    bool gave_way = false;
    char *next_frame = frames;
    for (unsigned z = 0, row = 0; z < depth; z++)
      for (unsigned y = 0; y < height; y++, row += length)
        for (unsigned index = first; index < first + count; index++)
          for (unsigned x = 0; x < length; x += width) {
            block->sizes[CJ_CPU_BLOCK_INDEX] = index;
            auto *frame = reinterpret_cast<cj_cpu_frame *>(next_frame);
            unsigned state = starting ? 0 : frame->state;
            if (starting || state % 2 || (state && released)) {
              unsigned present = !whole && length - x < width ? length - x : width;
              state = group(block, frame, row + x, x, y, z,
                            starting ? ~0U >> (32 - present) : frame->mask, state);
            }
            if (!waits) continue;
            next_frame += frame_bytes;
            frame->state = state;
            gave_way |= state % 2;
            if (state && state % 2 == 0)
              barrier = !barrier || barrier == state ? state : unsigned(CJ_CPU_DIFFERENT_BARRIERS);
          }
    released = !gave_way;
    if (gave_way) {
      cj_cpu_exchange();
      continue;
    }
    if (!barrier) return;
    if (barrier == CJ_CPU_DIFFERENT_BARRIERS) cj_cpu_barriers_differ();
    block->phase++;
  }
}

// All parameters after `count` are compile-time constants.
EXPORT __attribute__((always_inline)) void __cpu_schedule(cj_cpu_block *block, unsigned count,
                                                          group_function *group, unsigned width,
                                                          bool by_rows, bool whole, bool waits,
                                                          bool shares, u64 frame_bytes) {
  const unsigned at_once = waits || shares ? 1 : count;
  for (unsigned next = block->sizes[CJ_CPU_BLOCK_INDEX], end = next + count; next < end;
       next += at_once) {
    run_blocks({group, width, by_rows, whole, waits, frame_bytes}, block, next, at_once);
    block->phase++;
  }
}
