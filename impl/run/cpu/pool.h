// The threads that run blocks.
#ifndef CJ_CPU_POOL_H
#define CJ_CPU_POOL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct cj_pool cj_pool;
cj_pool *cj_pool_create(size_t threads);
// Calls `work` on the caller's thread, and on up to `threads` - 1 others as they become free. It
// never waits for another caller's work. With `all`, that many threads are sure to run at once, or
// else it does nothing and returns false.
bool cj_pool_run(cj_pool *pool, size_t threads, bool all, void (*work)(void *), void *context);
void cj_pool_free(cj_pool *pool);

#endif
