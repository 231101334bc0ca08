// The Linux implementation of base/os/thread.h.
#include "base/os/thread.h"

#include <signal.h>

int cj_thread_start(cj_thread *thread, size_t stack_size, void *(*run)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (!stack_size) {
    // musl's default of 128 KiB is too little for a kernel, so we use glibc's usual size there.
    enum { SMALL = 128 << 10, USUAL = 8 << 20 };
    pthread_attr_getstacksize(&attributes, &stack_size);
    if (stack_size <= SMALL) stack_size = USUAL;
  }
  pthread_attr_setstacksize(&attributes, stack_size);

  // The new thread inherits this mask. Faults stay unblocked, so that the host's handlers see them.
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
  sigset_t blocked;
  sigset_t saved;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, &saved);
  int failure = pthread_create(thread, &attributes, run, argument);
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  pthread_attr_destroy(&attributes);
  return failure;
}

void cj_thread_join(cj_thread thread) { pthread_join(thread, NULL); }

int cj_thread_forbid_cancel(void) {
  int state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  return state;
}

void cj_thread_restore_cancel(int state) { pthread_setcancelstate(state, NULL); }

void cj_call_once(cj_once *once, void (*function)(void)) { pthread_once(once, function); }

void cj_mutex_init(cj_mutex *mutex) { pthread_mutex_init(mutex, NULL); }

void cj_mutex_lock(cj_mutex *mutex) { pthread_mutex_lock(mutex); }

void cj_mutex_unlock(cj_mutex *mutex) { pthread_mutex_unlock(mutex); }

void cj_mutex_destroy(cj_mutex *mutex) { pthread_mutex_destroy(mutex); }

void cj_condition_init(cj_condition *condition) { pthread_cond_init(condition, NULL); }

void cj_condition_wait(cj_condition *condition, cj_mutex *mutex) {
  pthread_cond_wait(condition, mutex);
}

void cj_condition_wake_all(cj_condition *condition) { pthread_cond_broadcast(condition); }
