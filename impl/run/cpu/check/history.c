// Holds the cells for the global memory that a launch has touched, in a hash table of pages.
#include "run/cpu/check/history.h"

#include <stdlib.h>

typedef struct page {
  struct page *next;
  uintptr_t number;
  cj_cell cells[CJ_PAGE_WORDS];
} page;

// The locks live no longer than the launch, so the child of a fork never uses them.
struct cj_stripe {
  cj_mutex lock;
  page *buckets[1024];
};

struct cj_history *cj_history_create(const cj_launch *launch) {
  struct cj_history *history = calloc(1, sizeof *history);
  if (!history) return NULL;
  // The system would kill a host that runs out of memory.
  history->bytes_left = (int64_t)(launch->kernel->module->device->info.memory_bytes / 2);
  if (!(launch->module->checks & CJ_CHECK_GLOBAL_RACE)) return history;
  history->fenced = calloc(launch->blocks < CJ_FENCE_SLOTS ? launch->blocks : CJ_FENCE_SLOTS,
                           sizeof *history->fenced);
  history->stripes = history->fenced ? calloc(CJ_STRIPES, sizeof *history->stripes) : NULL;
  if (!history->stripes) {
    cj_history_free(history);
    return NULL;
  }
  for (size_t i = 0; i < CJ_STRIPES; i++) cj_mutex_init(&history->stripes[i].lock);
  return history;
}

static void free_stripe(struct cj_stripe *stripe) {
  for (size_t i = 0; i < sizeof stripe->buckets / sizeof(page *); i++)
    for (page *each = stripe->buckets[i], *next; each; each = next) {
      next = each->next;
      for (size_t word = 0; word < CJ_PAGE_WORDS; word++) free(each->cells[word].bytes);
      free(each);
    }
  cj_mutex_destroy(&stripe->lock);
}

void cj_history_free(struct cj_history *history) {
  if (!history) return;
  for (size_t i = 0; history->stripes && i < CJ_STRIPES; i++) free_stripe(&history->stripes[i]);
  free(history->stripes);
  free((void *)history->fenced);
  free(history);
}

static void *allocate(struct cj_history *history, size_t size) {
  return (history->bytes_left -= (int64_t)size) < 0 ? NULL : calloc(1, size);
}

static uintptr_t page_number(const char *address) {
  return (uintptr_t)address / CJ_WORD / CJ_PAGE_WORDS;
}

cj_cell *cj_history_lock(struct cj_history *history, const char *address, bool create) {
  uintptr_t number = page_number(address);
  struct cj_stripe *stripe = &history->stripes[number % CJ_STRIPES];
  page **bucket = &stripe->buckets[number / CJ_STRIPES % (sizeof stripe->buckets / sizeof(page *))];
  cj_mutex_lock(&stripe->lock);
  for (page *each = *bucket; each; each = each->next)
    if (each->number == number) return each->cells;
  page *made = create ? allocate(history, sizeof *made) : NULL;
  if (!made) return NULL;
  made->number = number;
  made->next = *bucket;
  *bucket = made;
  return made->cells;
}

void cj_history_unlock(struct cj_history *history, const char *address) {
  cj_mutex_unlock(&history->stripes[page_number(address) % CJ_STRIPES].lock);
}

bool cj_cell_split(struct cj_history *history, cj_cell *cell) {
  cj_cell *bytes = allocate(history, CJ_WORD * sizeof *bytes);
  for (unsigned i = 0; bytes && i < CJ_WORD; i++) {
    bytes[i] = *cell;
    for (int slot = 0; slot < 2; slot++)
      bytes[i].writes[slot].value = cell->writes[slot].value >> 8 * i & UINT8_MAX;
  }
  cell->bytes = bytes;
  return bytes;
}

void cj_cells_clear(cj_cell *cells, size_t count) {
  for (size_t i = 0; i < count; i++) free(cells[i].bytes);
  memset(cells, 0, count * sizeof *cells);
}
