// Threads and locks.
#ifndef CJ_OS_THREAD_H
#define CJ_OS_THREAD_H

#ifdef _WIN32
#include "base/os/windows/types.h"
#else
#include "base/os/linux/types.h"
#endif

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Starts a thread that receives none of the host's signals. A stack size of 0 means the default.
int cj_thread_start(cj_thread *thread, size_t stack_size, void *(*run)(void *), void *argument);
void cj_thread_join(cj_thread thread);

// Between these two calls the host cannot cancel the calling thread. Pass the first one's result to
// the second.
int cj_thread_forbid_cancel(void);
void cj_thread_restore_cancel(int state);

void cj_call_once(cj_once *once, void (*function)(void));

void cj_mutex_init(cj_mutex *mutex);
void cj_mutex_lock(cj_mutex *mutex);
void cj_mutex_unlock(cj_mutex *mutex);
void cj_mutex_destroy(cj_mutex *mutex);

void cj_condition_init(cj_condition *condition);
void cj_condition_wait(cj_condition *condition, cj_mutex *mutex);
void cj_condition_wake_all(cj_condition *condition);

// A lock that is initialised by zeroing it. The child of a fork finds it free even if a thread of
// the parent held it. So the data that it guards must be valid at every step, or be given up when
// cj_lock_take says that this has happened.
typedef struct {
  int holder; // the process that holds it; accessed atomically
} cj_lock;
bool cj_lock_try(cj_lock *lock);
// Returns true if a fork interrupted the last holder.
bool cj_lock_take(cj_lock *lock);
void cj_lock_give(cj_lock *lock);

#ifdef __cplusplus
}
#endif

#endif
