// The Windows implementation of base/os/thread.h.
#include "base/os/thread.h"

#include "base/os/windows/system.h"

#include <process.h>
#include <stdlib.h>

typedef struct {
  void *(*run)(void *);
  void *argument;
} task;

static unsigned begin(void *given) {
  task own = *(task *)given;
  free(given);
  // The host's handlers need some stack even when it has overflowed.
  SetThreadStackGuarantee(&(ULONG){32 << 10});
  own.run(own.argument);
  return 0;
}

int cj_thread_start(cj_thread *thread, size_t stack_size, void *(*run)(void *), void *argument) {
  // The default is the host's choice, and often only 1 MiB.
  enum { USUAL = 8 << 20 };
  task *given = malloc(sizeof *given);
  if (!given) return ENOMEM;
  *given = (task){run, argument};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  *thread = (HANDLE)_beginthreadex(NULL, stack_size ? (unsigned)stack_size : USUAL, begin, given,
                                   STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (!*thread) free(given);
  return *thread ? 0 : EAGAIN;
}

void cj_thread_join(cj_thread thread) {
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}

// Windows cannot cancel a thread.
int cj_thread_forbid_cancel(void) { return 0; }

void cj_thread_restore_cancel(int state) { (void)state; }

void cj_call_once(cj_once *once, void (*function)(void)) {
  BOOL is_first = FALSE;
  InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_first, NULL);
  if (!is_first) return;
  function();
  InitOnceComplete((INIT_ONCE *)once, 0, NULL);
}

void cj_mutex_init(cj_mutex *mutex) { *mutex = (cj_mutex){0}; }

void cj_mutex_lock(cj_mutex *mutex) { AcquireSRWLockExclusive((SRWLOCK *)mutex); }

void cj_mutex_unlock(cj_mutex *mutex) { ReleaseSRWLockExclusive((SRWLOCK *)mutex); }

void cj_mutex_destroy(cj_mutex *mutex) { (void)mutex; }

void cj_condition_init(cj_condition *condition) { *condition = (cj_condition){0}; }

void cj_condition_wait(cj_condition *condition, cj_mutex *mutex) {
  SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void cj_condition_wake_all(cj_condition *condition) {
  WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}
