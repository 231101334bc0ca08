// The flag by which one thread asks another to stop a compile or a wait.
#ifndef CJ_CANCEL_H
#define CJ_CANCEL_H

#include "cudajit.h"

#include <stdatomic.h>
#include <stdbool.h>

struct cudajit_cancel {
  atomic_bool requested;
};

static inline bool cj_is_cancelled(const cudajit_cancel *cancel) {
  return cancel && atomic_load_explicit(&cancel->requested, memory_order_relaxed);
}

#endif
