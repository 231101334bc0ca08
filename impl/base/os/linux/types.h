// The system's types behind base/os/thread.h.
#ifndef CJ_OS_TYPES_H
#define CJ_OS_TYPES_H

#include <pthread.h>

typedef pthread_t cj_thread;
typedef pthread_mutex_t cj_mutex;
typedef pthread_cond_t cj_condition;
typedef pthread_once_t cj_once;

#define CJ_ONCE_INITIALIZER PTHREAD_ONCE_INIT
// Initialises a static mutex that its holder may lock again.
#define CJ_RECURSIVE_MUTEX_INITIALIZER PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP

#endif
