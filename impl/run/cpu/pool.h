// The threads that run blocks.
#ifndef CJ_CPU_POOL_H
#define CJ_CPU_POOL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct cj_pool cj_pool;
cj_pool *cj_pool_create(size_t threads);
// Calls `work` once on each of up to `threads` threads, including the caller's, and returns how
// many there were. With `all`, it does nothing and returns 0 unless it can use that many.
size_t cj_pool_run(cj_pool *pool, size_t threads, bool all, void (*work)(void *), void *context);
void cj_pool_free(cj_pool *pool);

#endif
