// Each host thread that calls a foreign library has a partner: a foreign thread whose storage holds
// what the libraries keep for that host thread, such as its current CUDA context. Either the
// partner makes a call while the host thread waits, or the host thread borrows the partner's
// storage for a visit while the partner waits. The partner ends when its host thread does.
#include "base/os/linux/foreign/internal.h"
#include "base/os/linux/foreign/machine.h"
#include "base/os/thread.h"

#include <errno.h>
#include <sched.h>
#include <sys/auxv.h>

// This lies on the foreign thread's stack. What a visit reads is kept out of the cache line that
// the partner polls.
typedef struct {
  _Alignas(64) cj_event asked;
  cj_job *job; // NULL asks the thread to end
  cj_cores cores;
  _Alignas(64) void *storage;
  void *note;
} partner;

static partner main_thread;
static cj_lock main_thread_lock;

// The key leads from a host thread to its partner. The child of a fork gets a new key, because the
// old one leads to a thread that is gone.
static pthread_key_t key;
static unsigned key_generation;
static bool sets_storage_directly;

// The signals that a visiting thread would take if it were not on a visit.
static _Atomic uint64_t held_back;
static atomic_bool has_visitors;

static void run_on(partner *thread, void (*run)(void *), void *argument) {
  cj_job job = {.run = run, .argument = argument};
  thread->job = &job;
  cj_event_set(&thread->asked);
  cj_event_poll(&job.done, &thread->cores, CJ_CALLER);
  cj_event_wait(&job.done, NULL);
} // NOLINT(clang-analyzer-core.StackAddressEscape): the thread has finished with the job

static void run_on_main_thread(void (*run)(void *), void *argument) {
  cj_lock_take(&main_thread_lock);
  run_on(&main_thread, run, argument);
  cj_lock_give(&main_thread_lock);
}

static void run_job(cj_job *job) {
  job->run(job->argument);
  cj_event_set(&job->done);
}

typedef struct {
  cpu_set_t cores; // where the host thread may run
  bool started;
  partner *made;
  cj_event ready;
} birth;

static void *serve_host_thread(void *argument) {
  birth *news = argument;
  partner self = {.storage = cj_thread_storage()};
  cj_system_call(SYS_sched_setaffinity, 0, sizeof news->cores, (uintptr_t)&news->cores, 0);
  news->made = &self;
  cj_event_set(&news->ready);
  while (cj_event_wait(&self.asked, NULL) && self.job) {
    run_job(self.job);
    cj_event_poll(&self.asked, &self.cores, CJ_SERVER);
  }
  return NULL; // NOLINT(clang-analyzer-core.StackAddressEscape): the host thread has let go of it
}

static void start_partner(void *argument) {
  birth *news = argument;
  uintptr_t thread;
  news->started = !cj_glibc.pthread_create(&thread, NULL, serve_host_thread, news);
  if (news->started) cj_glibc.pthread_detach(thread);
}

static void end_partner(void *thread) {
  if (!thread || key_generation != cj_foreign_generation) return;
  ((partner *)thread)->job = NULL;
  cj_event_set(&((partner *)thread)->asked);
}

static int own_partner(unsigned generation, partner **thread) {
  if (generation != cj_foreign_generation) return ESTALE;
  if ((*thread = pthread_getspecific(key))) return 0;
  birth news = {0};
  sched_getaffinity(0, sizeof news.cores, &news.cores);
  run_on_main_thread(start_partner, &news);
  if (!news.started) return EAGAIN;
  cj_event_wait(&news.ready, NULL);
  *thread = news.made;
  if (!pthread_setspecific(key, *thread)) return 0;
  end_partner(*thread);
  return EAGAIN;
}

int cj_partners_prepare(void) {
  enum { SECOND_CAPABILITIES = 26 }; // AT_HWCAP2, which old headers lack
  sets_storage_directly = getauxval(SECOND_CAPABILITIES) & CJ_CAN_SET_STORAGE;
  main_thread = (partner){0};
  held_back = 0;
  has_visitors = false;
  if (key_generation) pthread_key_delete(key);
  int failure = pthread_key_create(&key, end_partner);
  key_generation = failure ? 0 : cj_foreign_generation;
  return failure;
}

// A launch that finds the driver's queue full can keep a visit going for as long as a kernel runs.
// Ctrl-C must still end the program then. A signal without a handler needs no storage, so this
// thread takes it in the visitor's place.
static void take_default_signals(void) {
  uint64_t pending = 0;
  cj_system_call(SYS_rt_sigpending, (uintptr_t)&pending, sizeof pending, 0, 0);
  for (pending &= held_back; pending; pending &= pending - 1) {
    int number = __builtin_ctzll(pending) + 1;
    cj_signal_action action = {0};
    cj_exchange_action(number, NULL, &action);
    if (action.handler == (uintptr_t)SIG_DFL)
      cj_set_signal_mask(cj_set_signal_mask(~cj_signal_bit(number)));
  }
}

static void expect_visitors(void *unused) { (void)unused, has_visitors = true; }

void cj_partners_serve(void) {
  const struct timespec tick = {.tv_nsec = 200000000};
  for (;;)
    if (cj_event_wait(&main_thread.asked, has_visitors ? &tick : NULL)) run_job(main_thread.job);
    else take_default_signals();
}

int cj_partner_run(unsigned generation, void (*run)(void *), void *argument) {
  partner *thread;
  int failure = own_partner(generation, &thread);
  if (failure) return failure;
  // While we wait, a signal handler may call exit, whose handlers may release handles. Such a call
  // must not find the busy partner, and so it gets one of its own.
  pthread_setspecific(key, NULL);
  run_on(thread, run, argument);
  end_partner(pthread_getspecific(key));
  pthread_setspecific(key, thread);
  return 0;
}

int cj_foreign_enter(unsigned generation, cj_visit *visit) {
  partner *thread;
  int failure = own_partner(generation, &thread);
  if (failure) return failure;
  if (!has_visitors) run_on_main_thread(expect_visitors, NULL);
  visit->own_signal_mask = cj_set_signal_mask(UINT64_MAX);
  atomic_store_explicit(&held_back, ~visit->own_signal_mask, memory_order_relaxed);
  visit->own_storage = cj_thread_storage();
  cj_set_thread_storage(thread->storage, sets_storage_directly);
  return 0;
}

void cj_foreign_leave(const cj_visit *visit) {
  cj_set_thread_storage(visit->own_storage, sets_storage_directly);
  atomic_store_explicit(&held_back, 0, memory_order_relaxed);
  cj_system_call(SYS_rt_sigprocmask, SIG_SETMASK, (uintptr_t)&visit->own_signal_mask, 0,
                 sizeof visit->own_signal_mask);
}

void **cj_foreign_note(unsigned generation) {
  partner *thread;
  return own_partner(generation, &thread) ? NULL : &thread->note;
}
