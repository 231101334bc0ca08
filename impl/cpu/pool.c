#include "cpu/cpu.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

struct cj_pool {
  pthread_mutex_t one_run, lock;
  pthread_cond_t wake, done;
  void (*work)(void *);
  void *context;
  size_t wanted, busy; // threads that are yet to join the run, and those that have not left it
  bool closing;
  pid_t process; // the threads do not survive a fork
  size_t most, started;
  pthread_t threads[];
};

size_t cj_core_count(void) {
  cpu_set_t allowed;
  long count = sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN)
                                                              : CPU_COUNT(&allowed);
  return count > 0 ? (size_t)count : 1;
}

static void start_afresh(cj_pool *pool) {
  pthread_mutex_init(&pool->one_run, NULL);
  pthread_mutex_init(&pool->lock, NULL);
  pthread_cond_init(&pool->wake, NULL);
  pthread_cond_init(&pool->done, NULL);
  pool->wanted = pool->busy = pool->started = 0;
  pool->process = getpid();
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
  pthread_mutex_lock(&pool->lock);
  while (!pool->closing) {
    if (!pool->wanted) {
      pthread_cond_wait(&pool->wake, &pool->lock);
      continue;
    }
    pool->wanted--;
    pool->busy++;
    pthread_mutex_unlock(&pool->lock);
    pool->work(pool->context);
    pthread_mutex_lock(&pool->lock);
    if (!--pool->busy) pthread_cond_signal(&pool->done);
  }
  pthread_mutex_unlock(&pool->lock);
  return NULL;
}

// They inherit a mask that leaves the host's signals to the host's threads.
static void start_threads(cj_pool *pool, size_t count) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
  sigset_t blocked;
  sigset_t saved;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, &saved);
  while (pool->started < count && !pthread_create(&pool->threads[pool->started], NULL, serve, pool))
    pool->started++;
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
}

size_t cj_pool_run(cj_pool *pool, size_t threads, bool all, void (*work)(void *), void *context) {
  if (pool->process != getpid()) start_afresh(pool);
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  pthread_mutex_lock(&pool->one_run);
  size_t others = threads - 1 < pool->most ? threads - 1 : pool->most;
  if (pool->started < others) start_threads(pool, others);
  if (pool->started < others) others = pool->started;
  bool enough = !all || others + 1 == threads;
  if (enough) {
    pthread_mutex_lock(&pool->lock);
    pool->work = work;
    pool->context = context;
    pool->wanted = others;
    if (others) pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    work(context);
    // One that has not woken by now would find nothing left to do.
    pthread_mutex_lock(&pool->lock);
    pool->wanted = 0;
    while (pool->busy) pthread_cond_wait(&pool->done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
  }
  pthread_mutex_unlock(&pool->one_run);
  pthread_setcancelstate(cancel_state, NULL);
  return enough ? others + 1 : 0;
}

void cj_pool_free(cj_pool *pool) {
  if (pool->process != getpid()) start_afresh(pool);
  pthread_mutex_lock(&pool->lock);
  pool->closing = true;
  pthread_cond_broadcast(&pool->wake);
  pthread_mutex_unlock(&pool->lock);
  for (size_t i = 0; i < pool->started; i++) pthread_join(pool->threads[i], NULL);
  free(pool);
}
