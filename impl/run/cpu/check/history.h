// What the checks of races remember about earlier accesses.
#ifndef CJ_CPU_HISTORY_H
#define CJ_CPU_HISTORY_H

#include "run/cpu/check/check.h"

// One access to a word or a byte.
typedef struct {
  uint32_t site;  // its offset in the module's memory, or 0 if there was no access
  uint32_t block; // the low bits of the block's number
  uint32_t phase; // how many barriers the CPU thread had passed
  uint32_t clock; // how often the thread had passed __syncwarp
  uint32_t time;  // how many fences the launch had passed
  uint32_t value;
  uint16_t thread;
  uint8_t flags; // the low bits of the access's flags
} cj_mark;

// We keep two writes and two reads for each word. One of two threads is never the next one to come,
// so two are enough to find a race between barriers.
enum { CJ_WORD = 4 };
typedef struct cj_cell {
  cj_mark writes[2], reads[2];
  struct cj_cell *bytes; // once part of the word was accessed, a cell for each byte replaces it
} cj_cell;

enum { CJ_PAGE_WORDS = 256, CJ_FENCE_SLOTS = 1 << 16, CJ_STRIPES = 64 };

// The state that the CPU threads of a launch share.
struct cj_history {
  _Atomic uint32_t time;
  // The rest is only for global memory. This is the time of the last fence of each block. Blocks
  // share a slot if there are too many, which can only hide a race.
  _Atomic uint32_t *fenced;
  _Atomic int64_t bytes_left;
  struct cj_stripe *stripes;
};

// Locks the cells for the page of CJ_PAGE_WORDS words that holds the address, and returns the first
// of them. Returns NULL if the page is new and `create` is false, or if there is no memory. The
// caller must unlock the page in any case.
cj_cell *cj_history_lock(struct cj_history *history, const char *address, bool create);
void cj_history_unlock(struct cj_history *history, const char *address);

// Gives the cell one for each of its bytes. Returns false if there is no memory.
bool cj_cell_split(struct cj_history *history, cj_cell *cell);
void cj_cells_clear(cj_cell *cells, size_t count);

#endif
