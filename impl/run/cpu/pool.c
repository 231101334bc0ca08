#include "run/cpu/pool.h"

#include "base/buffer.h"
#include "base/os/process.h"
#include "base/os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct job {
  void (*work)(void *);
  void *context;
  bool needs_all;
  size_t wanted, busy; // threads that have yet to join, and threads that are still working
  struct job *next;
} job;

struct cj_pool {
  cj_mutex lock;
  cj_condition wake, done;
  job *jobs;
  cj_buffer threads; // of cj_thread
  size_t idle;
  size_t usual; // more threads than this start only for a job that needs all of its threads
  bool closing;
  atomic_int process; // the process that owns the threads, which do not survive a fork
  cj_lock resetting;
};

// In the child of a fork, a thread of the parent may have left any field half changed, so we free
// nothing.
static void claim_for_this_process(cj_pool *pool) {
  int process = cj_process_id();
  if (atomic_load(&pool->process) == process) return;
  cj_lock_take(&pool->resetting);
  if (atomic_load(&pool->process) != process) {
    cj_mutex_init(&pool->lock);
    cj_condition_init(&pool->wake);
    cj_condition_init(&pool->done);
    pool->jobs = NULL;
    pool->threads = (cj_buffer){0};
    pool->idle = 0;
    atomic_store(&pool->process, process);
  }
  cj_lock_give(&pool->resetting);
}

cj_pool *cj_pool_create(size_t threads) {
  cj_pool *pool = calloc(1, sizeof *pool);
  if (pool) pool->usual = threads - 1;
  return pool;
}

// Jobs that need all their threads come first, because idle threads were set aside for them.
static job *next_job(const cj_pool *pool) {
  job *found = NULL;
  for (job *each = pool->jobs; each; each = each->next)
    if (each->wanted && (!found || each->needs_all)) found = each;
  return found;
}

static void *serve(void *argument) {
  cj_pool *pool = argument;
  cj_mutex_lock(&pool->lock);
  while (!pool->closing) {
    job *taken = next_job(pool);
    if (!taken) {
      cj_condition_wait(&pool->wake, &pool->lock);
      continue;
    }
    taken->wanted--, taken->busy++, pool->idle--;
    cj_mutex_unlock(&pool->lock);
    taken->work(taken->context);
    cj_mutex_lock(&pool->lock);
    pool->idle++;
    if (!--taken->busy) cj_condition_wake_all(&pool->done);
  }
  cj_mutex_unlock(&pool->lock);
  return NULL;
}

static bool add_thread(cj_pool *pool) {
  cj_thread *thread = cj_buffer_grow(&pool->threads, sizeof *thread);
  pool->threads.failed = false; // a later call may find memory again
  if (!thread) return false;
  if (cj_thread_start(thread, 0, serve, pool)) {
    pool->threads.size -= sizeof *thread;
    return false;
  }
  pool->idle++;
  return true;
}

// Starts the threads that the job wants, and returns whether it can run.
static bool staff(cj_pool *pool, const job *own) {
  size_t needed = own->wanted;
  for (const job *each = pool->jobs; each; each = each->next)
    if (each->needs_all) needed += each->wanted;
  while (pool->idle < needed)
    if ((!own->needs_all && pool->threads.size / sizeof(cj_thread) >= pool->usual) ||
        !add_thread(pool))
      return !own->needs_all;
  return true;
}

static bool run_with_others(cj_pool *pool, job *own) {
  claim_for_this_process(pool);
  cj_mutex_lock(&pool->lock);
  bool enough = staff(pool, own);
  if (enough) {
    own->next = pool->jobs;
    pool->jobs = own;
    cj_condition_wake_all(&pool->wake);
    cj_mutex_unlock(&pool->lock);
    own->work(own->context);
    // A thread that has not joined by now would find nothing left to do.
    cj_mutex_lock(&pool->lock);
    job **link = &pool->jobs;
    while (*link != own) link = &(*link)->next;
    *link = own->next;
    while (own->busy) cj_condition_wait(&pool->done, &pool->lock);
  }
  cj_mutex_unlock(&pool->lock);
  return enough;
}

bool cj_pool_run(cj_pool *pool, size_t threads, bool all, void (*work)(void *), void *context) {
  int cancel_state = cj_thread_forbid_cancel();
  bool ran = true;
  if (threads == 1) work(context);
  else ran = run_with_others(pool, &(job){work, context, all, threads - 1, 0, NULL});
  cj_thread_restore_cancel(cancel_state);
  return ran;
}

void cj_pool_free(cj_pool *pool) {
  claim_for_this_process(pool);
  cj_mutex_lock(&pool->lock);
  pool->closing = true;
  cj_condition_wake_all(&pool->wake);
  cj_mutex_unlock(&pool->lock);
  const cj_thread *threads = (const cj_thread *)pool->threads.data;
  for (size_t i = 0; i < pool->threads.size / sizeof(cj_thread); i++) cj_thread_join(threads[i]);
  cj_buffer_free(&pool->threads);
  free(pool);
}
