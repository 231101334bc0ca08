// The system's types behind base/os/thread.h. Each starts as zeros.
#ifndef CJ_OS_TYPES_H
#define CJ_OS_TYPES_H

typedef void *cj_thread;
typedef struct {
  void *lock; // an SRWLOCK
} cj_mutex;
typedef struct {
  void *variable; // a CONDITION_VARIABLE
} cj_condition;
typedef struct {
  void *state; // an INIT_ONCE
} cj_once;

#define CJ_ONCE_INITIALIZER {0}

#endif
