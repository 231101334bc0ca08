// The interface between a kernel that was compiled for the CPU and the CPU device. Saved programs
// depend on it, so add only at the end of a struct or an enum. A program that needs something new
// must import a new function, so that an older release refuses to load it.
#ifndef CJ_CPU_ABI_H
#define CJ_CPU_ABI_H

// Kernels follow Linux's calling convention. A build for another system defines this as the
// attribute that says so.
#ifndef CJ_CPU_CALL
#define CJ_CPU_CALL
#endif

enum { CJ_CPU_MAX_THREADS = 1024, CJ_CPU_WARP = 32, CJ_CPU_ALIGNMENT = 256 };

// Offsets into cj_cpu_block.sizes. Each starts three numbers, for x, y and z.
enum { CJ_CPU_BLOCK_INDEX = 0, CJ_CPU_BLOCK_SIZE = 3, CJ_CPU_GRID_SIZE = 6, CJ_CPU_SIZES = 9 };

// The block that one of the device's worker threads is running.
typedef struct {
  unsigned sizes[CJ_CPU_SIZES];
  unsigned thread; // the calling thread's index within the block
  unsigned phase;  // how many barriers the block has passed
  unsigned count;  // the tally of __syncthreads_count, _and and _or
  char *shared;
  char *frames;
  void **arguments;
  const unsigned *indices[3]; // threadIdx of each thread, padded by one warp
  unsigned *grid_words;       // NULL unless the launch is cooperative
  unsigned long long shared_bytes;
} cj_cpu_block;

// The object file has a cj_cpu_kernel for each kernel, under the kernel's symbol plus this suffix.
#define CJ_CPU_KERNEL_SUFFIX ".cpu"
typedef struct {
  CJ_CPU_CALL void (*run)(cj_cpu_block *block,
                          unsigned count); // runs `count` blocks, from `block` along x
  unsigned long long shared_bytes;         // static; dynamic shared memory follows it
  unsigned long long frame_bytes;          // for each group of threads
  unsigned long long width;                // the number of threads in a group
  unsigned long long max_threads;
} cj_cpu_kernel;

// A group of threads starts in state 0, and returns to it when all its threads have ended. Any
// other state says where the group resumes: an even one after a barrier, an odd one after yielding
// in a loop.
enum { CJ_CPU_DIFFERENT_BARRIERS = 2, CJ_CPU_FIRST_STATE = 4 };
typedef struct {
  unsigned state, mask;
} cj_cpu_frame;

// The kinds of fault that --check can look for. Every checked program has CJ_CHECK_MEMORY.
enum {
  CJ_CHECK_MEMORY = 1,
  CJ_CHECK_RACE = 2,
  CJ_CHECK_GLOBAL_RACE = 4,
  CJ_CHECK_INIT = 8,
  CJ_CHECK_SYNC = 16,
  CJ_CHECK_LEAK = 32,
  CJ_CHECK_ALL = 63,
  CJ_CHECK_RACES = CJ_CHECK_RACE | CJ_CHECK_GLOBAL_RACE,
  // With these kinds, the device must see every access to shared memory, or to global memory.
  CJ_CHECK_WATCH_SHARED = CJ_CHECK_RACE | CJ_CHECK_INIT,
  CJ_CHECK_WATCH_GLOBAL = CJ_CHECK_GLOBAL_RACE | CJ_CHECK_INIT
};

// A checked program has a cj_cpu_checks under this symbol, which lists its variables and the
// functions that it may call through a pointer.
#define CJ_CPU_CHECKS_SYMBOL "cudajit.checks"
enum { CJ_CPU_VARIABLE, CJ_CPU_CONSTANT, CJ_CPU_FUNCTION };
typedef struct {
  const char *start;
  unsigned long long size, kind;
} cj_cpu_symbol;
typedef struct {
  unsigned long long kinds, symbol_count;
  const cj_cpu_symbol *symbols;
} cj_cpu_checks;

// The flags that describe a checked access. The alignment that it needs is in the bits from
// CJ_CPU_ALIGNMENT_SHIFT to CJ_CPU_ALIGNMENT_END.
enum {
  CJ_CPU_WRITES = 1,
  CJ_CPU_SYNCHRONIZED = 2, // it is atomic, or volatile in a kernel that may wait for a flag
  CJ_CPU_UPDATES = 4,      // it is a write that depends on the old value
  CJ_CPU_VOLATILE = 8,
  CJ_CPU_HAS_VALUE = 16,  // `value` stands for what it writes: byte i for the bytes i, i + 8, ...
  CJ_CPU_COPIES = 32,     // it reads a whole struct, which may have parts that nobody wrote
  CJ_CPU_BY_OFFSET = 64,  // the address is an offset into a local variable
  CJ_CPU_ONLY_INIT = 128, // it reads a part of a struct whose copy has been checked
  CJ_CPU_ALIGNMENT_SHIFT = 8,
  CJ_CPU_ALIGNMENT_END = 24,
  CJ_CPU_LOOKED_UP = 1 << CJ_CPU_ALIGNMENT_END // the bounds may come from cj_cpu_bounds_of
};

// The object that a pointer came from. An access inside it needs no further check, unless the size
// is negative. The size is then either the complement of the true size, or CJ_CPU_LOOK_UP, in which
// case `start` is only some address in the object.
typedef struct {
  const char *start;
  long long size;
} cj_cpu_bounds;
#define CJ_CPU_LOOK_UP (-(1LL << 62))

typedef enum {
  CJ_CPU_ADD,
  CJ_CPU_MULTIPLY,
  CJ_CPU_DIVIDE,
  CJ_CPU_FUSE,
  CJ_CPU_ROOT,
  CJ_CPU_FROM_SIGNED,
  CJ_CPU_FROM_UNSIGNED,
  CJ_CPU_FROM_DOUBLE
} cj_cpu_operation;
// The values are those of cj_rounding, in impl/base/os/processor.h.
typedef enum { CJ_CPU_NEAREST, CJ_CPU_DOWN, CJ_CPU_UP, CJ_CPU_TO_ZERO } cj_cpu_rounding;

// How a texture or surface is addressed.
enum {
  CJ_CPU_DIMENSIONS = 3, // a mask
  CJ_CPU_LAYERED = 4,
  CJ_CPU_CUBE = 8,
  CJ_CPU_BY_INTEGER = 16,
  CJ_CPU_GATHER = 32, // with the channel in the two bits from CJ_CPU_CHANNEL_SHIFT
  CJ_CPU_STORE = 64,
  CJ_CPU_CLAMP = 128,
  CJ_CPU_ZERO = 256,
  CJ_CPU_CHANNEL_SHIFT = 9
};

#ifdef __cplusplus
extern "C" {
#endif
// The device provides these to kernels.
CJ_CPU_CALL cj_cpu_block *cj_cpu_current(void);
CJ_CPU_CALL __attribute__((noreturn)) void cj_cpu_trap(void);
CJ_CPU_CALL __attribute__((noreturn)) void cj_cpu_barriers_differ(void);
CJ_CPU_CALL unsigned long long cj_cpu_clock(void);
CJ_CPU_CALL unsigned long long cj_cpu_nanoseconds(void);
// Floats are passed and returned as their bits.
CJ_CPU_CALL unsigned long long cj_cpu_rounded(cj_cpu_operation operation, cj_cpu_rounding rounding,
                                              int in_double, unsigned long long a,
                                              unsigned long long b, unsigned long long c);
// `place` has the layer, if there is one, before the coordinates.
CJ_CPU_CALL void cj_cpu_texture(unsigned long long texture, unsigned how, const unsigned place[4],
                                unsigned texel[4]);
CJ_CPU_CALL void cj_cpu_surface(unsigned long long surface, unsigned how, const unsigned place[3],
                                void *texel, unsigned bytes);
// Ends the launch unless the stack has room for that many more bytes.
CJ_CPU_CALL void cj_cpu_need_stack(unsigned long long bytes);

// The functions from here to cj_cpu_warp_met are for --check. A site is a call stack, innermost
// call first, with one line of the form "file:line<tab>function" for each call.
CJ_CPU_CALL cj_cpu_bounds cj_cpu_bounds_of(const char *pointer);
CJ_CPU_CALL cj_cpu_bounds cj_cpu_dynamic_bounds(const char *dynamic_shared);
CJ_CPU_CALL void cj_cpu_access(const char *address, unsigned long long bytes, unsigned flags,
                               const char *start, long long size, const char *site,
                               unsigned long long value);
// Does the same for each thread `first` + i for which `mask` has bit i. `values` may be NULL.
CJ_CPU_CALL void cj_cpu_access_lanes(const char *const *addresses, unsigned long long bytes,
                                     unsigned flags, const char *start, long long size,
                                     const char *site, const unsigned long long *values,
                                     unsigned first, unsigned mask);
CJ_CPU_CALL void cj_cpu_check_callee(const void *function, const char *site);
// These two surround each call that was not inlined.
CJ_CPU_CALL void cj_cpu_enter(const char *site);
CJ_CPU_CALL void cj_cpu_leave(void);
// Each thread keeps a stack of those of its local variables that pointers may reach.
CJ_CPU_CALL void cj_cpu_add_local(const char *start, unsigned long long size);
CJ_CPU_CALL void cj_cpu_drop_locals(unsigned count);
// A thread calls the first before a fence, and the second after an atomic or volatile read.
CJ_CPU_CALL void cj_cpu_release(int whole_device);
CJ_CPU_CALL void cj_cpu_acquire(void);
// These two surround __syncwarp.
CJ_CPU_CALL void cj_cpu_warp_arrives(unsigned members);
CJ_CPU_CALL void cj_cpu_warp_leaves(void);
// Each barrier and warp operation of a kernel has a bit. cj_cpu_goes_on says that the thread writes
// to memory in code that follows those with the given bits.
CJ_CPU_CALL void cj_cpu_at_barrier(void);
CJ_CPU_CALL void cj_cpu_after_barrier(unsigned long long bit, const char *site);
CJ_CPU_CALL void cj_cpu_at_warp_operation(unsigned members, unsigned long long bit,
                                          const char *site);
CJ_CPU_CALL void cj_cpu_goes_on(unsigned long long bits, const char *site);
// Only programs without a cj_cpu_checks call these two. The address derives from `base`, an object
// of `extent` bytes (0 if unknown).
CJ_CPU_CALL void cj_cpu_check(const char *address, unsigned long long bytes, unsigned flags,
                              const char *base, unsigned long long extent, const char *site);
CJ_CPU_CALL void cj_cpu_warp_met(void);

// Warp instructions for threads that run one at a time. Each thread calls cj_cpu_offer, and
// cj_cpu_take returns -1 until all `members` have done so. It then returns the value that the lane
// `source` offered or, if `source` is CJ_CPU_WARP, a mask of the lanes that offered a nonzero
// value. If `members` is 0, the mask has the lanes that offered the same value in the same turn.
CJ_CPU_CALL void cj_cpu_offer(unsigned members, unsigned value, unsigned source);
CJ_CPU_CALL long long cj_cpu_take(void);
CJ_CPU_CALL void cj_cpu_exchange(void); // the scheduler calls this after each thread has had a turn
#ifdef __cplusplus
}
#endif

#endif
