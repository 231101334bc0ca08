// The threads that run blocks.
#ifndef CJ_CPU_POOL_H
#define CJ_CPU_POOL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct cj_pool cj_pool;
cj_pool *cj_pool_create(size_t threads);
// Calls `work` once on each of up to that many threads, the caller's among them, and returns how
// many there were. With `all` it calls it on none unless it can on all.
size_t cj_pool_run(cj_pool *pool, size_t threads, bool all, void (*work)(void *), void *context);
void cj_pool_free(cj_pool *pool);

#endif
