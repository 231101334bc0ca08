#include "run/cpu/pool.h"

#include "base/os/process.h"
#include "base/os/thread.h"

#include <stdlib.h>

struct cj_pool {
  cj_mutex one_run, lock;
  cj_condition wake, done;
  void (*work)(void *);
  void *context;
  size_t wanted, busy; // threads that have yet to join the run, and threads still in it
  bool closing;
  int process; // the process that owns the threads, which do not survive a fork
  size_t most, started;
  cj_thread threads[];
};

static void start_afresh(cj_pool *pool) {
  cj_mutex_init(&pool->one_run);
  cj_mutex_init(&pool->lock);
  cj_condition_init(&pool->wake);
  cj_condition_init(&pool->done);
  pool->wanted = pool->busy = pool->started = 0;
  pool->process = cj_process_id();
}

cj_pool *cj_pool_create(size_t threads) {
  cj_pool *pool = calloc(1, sizeof *pool + threads * sizeof pool->threads[0]);
  if (!pool) return NULL;
  pool->most = threads - 1;
  start_afresh(pool);
  return pool;
}

static void *serve(void *argument) {
  cj_pool *pool = argument;
  cj_mutex_lock(&pool->lock);
  while (!pool->closing) {
    if (!pool->wanted) {
      cj_condition_wait(&pool->wake, &pool->lock);
      continue;
    }
    pool->wanted--;
    pool->busy++;
    cj_mutex_unlock(&pool->lock);
    pool->work(pool->context);
    cj_mutex_lock(&pool->lock);
    if (!--pool->busy) cj_condition_wake_all(&pool->done);
  }
  cj_mutex_unlock(&pool->lock);
  return NULL;
}

size_t cj_pool_run(cj_pool *pool, size_t threads, bool all, void (*work)(void *), void *context) {
  if (pool->process != cj_process_id()) start_afresh(pool);
  int cancel_state = cj_thread_forbid_cancel();
  cj_mutex_lock(&pool->one_run);
  size_t others = threads - 1 < pool->most ? threads - 1 : pool->most;
  while (pool->started < others && !cj_thread_start(&pool->threads[pool->started], 0, serve, pool))
    pool->started++;
  if (pool->started < others) others = pool->started;
  bool enough = !all || others + 1 == threads;
  if (enough) {
    cj_mutex_lock(&pool->lock);
    pool->work = work;
    pool->context = context;
    pool->wanted = others;
    if (others) cj_condition_wake_all(&pool->wake);
    cj_mutex_unlock(&pool->lock);
    work(context);
    // A thread that has not woken by now would find nothing left to do.
    cj_mutex_lock(&pool->lock);
    pool->wanted = 0;
    while (pool->busy) cj_condition_wait(&pool->done, &pool->lock);
    cj_mutex_unlock(&pool->lock);
  }
  cj_mutex_unlock(&pool->one_run);
  cj_thread_restore_cancel(cancel_state);
  return enough ? others + 1 : 0;
}

void cj_pool_free(cj_pool *pool) {
  if (pool->process != cj_process_id()) start_afresh(pool);
  cj_mutex_lock(&pool->lock);
  pool->closing = true;
  cj_condition_wake_all(&pool->wake);
  cj_mutex_unlock(&pool->lock);
  for (size_t i = 0; i < pool->started; i++) cj_thread_join(pool->threads[i]);
  free(pool);
}
